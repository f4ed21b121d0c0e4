// Everything a game needs. File formats and pictures are opt-in, under io/.
#pragma once

#include "baked_grid.hpp"
#include "cell.hpp"
#include "core/astar.hpp"
#include "core/recorder.hpp"
#include "distance_field.hpp"
#include "grid.hpp"
#include "options.hpp"
#include "path.hpp"
#include "pathfinder.hpp"
#include "regions.hpp"
#include "smooth.hpp"
#include "spaces/hex.hpp"
#include "spaces/layered.hpp"
#include "spaces/wrapped.hpp"
