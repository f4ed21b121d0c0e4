// Replaces the bends of an optimal hex path by straight lines of the same cost.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../spaces/line_walk.hpp"
#include "../spaces/remote_zones.hpp"
#include "../spaces/step_rule.hpp"

namespace gridwend::detail {

/// On hexes every interleaving of two adjacent directions ties, and a search returns any of them. This finds the
/// longest sections with the fewest steps possible and one step cost, and redraws each as a line wherever that costs
/// the same.
template <Topology T, AnyRuleReference Rule>
void straighten_hex_path(const T& topology, const Rule& rule, Buffer<Cell>& cells) {
    const auto has_cost = [&](Cell from, Cell to, Cost cost) {
        return topology.get_cell_cost(to) == cost && rule(from, to, east) == 0;
    };
    const auto extends_section = [&](std::size_t first, std::size_t last, Cost cost) {
        bool has_portal = false;
        if constexpr (T::is_layered) {
            topology.for_each_portal_edge(cells[last], false, [&](Cell next, Cost, unsigned) {
                has_portal = has_portal || next == cells[last + 1];
            });
        }
        const std::uint64_t step_count = last + 1 - first;
        return !has_portal && topology.get_distance_squared(cells[first], cells[last + 1]) == step_count * step_count &&
               has_cost(cells[last], cells[last + 1], cost);
    };
    for (std::size_t first = 0, last = 0; first + 2 < cells.size();) {
        const auto& floor = topology.get_floor(cells[first]);
        const int offset = get_floor_offset(topology, cells[first]);
        const Cost cost = topology.get_cell_cost(cells[first + 1]);
        last = max_value(last, first);
        while (floor.get_geometry().is_hex() && last + 1 < cells.size() && extends_section(first, last, cost)) ++last;
        const auto walk_to = [&](std::size_t end, bool rounds_up, const auto& visitor) {
            return walk_line(floor.get_geometry(), topology.to_floor_cell(cells[first]),
                             topology.to_floor_cell(cells[end]), rounds_up, [&](Cell cell, unsigned direction) {
                                 const Cell next = floor.get_adjacent(cell, direction);
                                 return floor.contains(next) &&
                                        visitor(Cell{cell.x, cell.y + offset}, Cell{next.x, next.y + offset});
                             });
        };
        const auto is_equivalent = [&](Cell from, Cell to) { return has_cost(from, to, cost); };
        std::size_t end = last;
        for (; end > first + 1; end = first + (end - first + 1) / 2) {
            const bool rounds_up = !walk_to(end, false, is_equivalent);
            if (rounds_up && !walk_to(end, true, is_equivalent)) continue;
            std::size_t index = first;
            walk_to(end, rounds_up, [&](Cell, Cell to) {
                cells[++index] = to;
                return true;
            });
            break;
        }
        first = max_value(end, first + 1);
    }
}

}  // namespace gridwend::detail
