// What the latest query did.
#pragma once

#include <cstddef>

#include "../options.hpp"

namespace gridwend {

/// What the latest query did.
struct Stats {
    /// The engine that answered: never `automatic` after a query.
    Engine engine = Engine::automatic;
    /// Its work, in the unit of `max_expansions`: cells for A*, jump points for jump point search, and none for a
    /// direct path.
    std::size_t expansions = 0;
};

}  // namespace gridwend
