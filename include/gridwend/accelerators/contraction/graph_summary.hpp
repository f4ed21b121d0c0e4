// One pass over a map's graph that predicts what a contraction hierarchy will need, so that a bake can skip it.
#pragma once

#include <concepts>
#include <cstdint>

#include "../../floor_cell.hpp"
#include "../../spaces/topology.hpp"
#include "../../support/gcd.hpp"

namespace gridwend::detail::contraction {

/// Calls `visitor` with each traversable cell of the plane until it returns false. It goes down each column of a band
/// of rows, so that cells that are near on the map are mostly near in the order.
template <MapView View, std::predicate<Cell> Visitor>
void for_each_node(const View& view, const typename View::Topology& topology, const Visitor& visitor) {
    constexpr int band_height = 32;
    for (int floor = 0; floor < view.get_floor_count(); ++floor) {
        const Grid& grid = *view.get_floor_view(floor).grid;
        for (int top = 0; top < grid.height(); top += band_height) {
            for (int x = 0; x < grid.width(); ++x) {
                for (int y = top; y < min_value(top + band_height, grid.height()); ++y) {
                    const Cell cell = to_plane_cell({x, y, floor});
                    if (grid.at({x, y}) != wall && topology.is_traversable(cell) && !visitor(cell)) return;
                }
            }
        }
    }
}

struct GraphSummary {
    std::uint32_t node_count = 0;
    Cost min_cost = infinite_cost;  // Of an edge.
    Cost max_cost = 0;
    Cost cost_divisor = 0;  // Of every edge cost.
    std::uint64_t estimated_work = 0;
    std::uint64_t estimated_bytes = 0;  // With 32-bit weights, and without the transit node table.
};

/// Stops early once an estimate exceeds `max_work` or `max_bytes`. The estimates are a fit to game maps, terrain
/// patches and pillars. Wide areas of uniform cost need far more shortcuts, because no path across them dominates.
template <MapView View>
GraphSummary summarize_graph(const View& view, const typename View::Topology& topology, std::uint64_t max_work,
                             std::uint64_t max_bytes) {
    constexpr std::uint32_t wide_run_length = 16;
    GraphSummary summary;
    std::uint32_t run_length = 0;  // Of consecutive nodes with the same degree and total edge cost.
    std::uint64_t previous_degree = 0;
    Cost previous_total = 0;
    for_each_node(view, topology, [&](Cell cell) {
        std::uint64_t degree = 0;
        Cost total = 0;
        for_each_successor(topology, cell, [&](Cell /*head*/, Cost cost, unsigned /*direction*/) {
            ++degree;
            total += cost;
            summary.min_cost = min_value(summary.min_cost, cost);
            summary.max_cost = max_value(summary.max_cost, cost);
            summary.cost_divisor = compute_gcd(cost, summary.cost_divisor);
        });
        run_length = degree == previous_degree && total == previous_total ? run_length + 1 : 0;
        previous_degree = degree;
        previous_total = total;
        const bool is_wide = run_length >= wide_run_length && degree >= 4;
        ++summary.node_count;
        summary.estimated_work += degree * (1000 + (is_wide ? 750 * (degree - 4) : 0));
        if constexpr (View::Topology::is_layered) {
            // An adjacency list is searched linearly, so a cell with many portals takes quadratic work.
            std::uint64_t total_degree = degree;
            topology.for_each_remote_predecessor(cell, [&](Cell, Cost, unsigned) { ++total_degree; });
            summary.estimated_work += 10 * total_degree * total_degree;
        }
        summary.estimated_bytes += 60 + degree * (is_wide ? 37 : 22);
        return summary.estimated_work <= max_work && summary.estimated_bytes <= max_bytes;
    });
    return summary;
}

}  // namespace gridwend::detail::contraction
