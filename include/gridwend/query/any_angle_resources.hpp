// What a Pathfinder lends to an any-angle query: scratch memory, and its grid search.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "../engines/any_angle/funnel.hpp"
#include "../engines/any_angle/polyline.hpp"
#include "../options.hpp"
#include "../path.hpp"
#include "../support/function_reference.hpp"
#include "scratch_slots.hpp"

namespace gridwend::detail {

struct AnyAngleScratch {
    static constexpr ScratchSlot slot = ScratchSlot::any_angle;

    Path route;
    Buffer<Cell> cells;
    Buffer<Vertex> vertices;
    FunnelScratch funnel;

    explicit AnyAngleScratch(std::pmr::memory_resource* memory)
        : route(memory), cells(memory), vertices(memory), funnel(memory) {}
    std::size_t bytes_used() const {
        return route.bytes_used() + cells.bytes_used() + vertices.bytes_used() + funnel.bytes_used();
    }
};

/// `search(start, goals, route, options)` is a grid search on the caller's map with the caller's rule. It fills
/// `route`, and returns the number of expansions.
using RouteSearch = FunctionReference<std::size_t(Cell, ListView<Cell>, Path&, const Options&)>;

}  // namespace gridwend::detail
