// Selects the structure that a SearchIndex keeps for a map, and summarises the map for planning. Every function here is
// pure, so neither depends on the history of edits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../accelerators/overlay/map_source.hpp"
#include "../accelerators/overlay/tile_graph.hpp"
#include "../engines/canonical_ordering.hpp"

namespace gridwend::detail {

enum class IndexStructure : std::uint8_t { none, overlay, jump_graph };

/// An estimate of the separate obstacles for each 1,000 jump points, from the Euler characteristic of some sampled
/// rows.
inline std::uint64_t sample_obstacle_density(const GridStorage& storage) {
    constexpr std::uint64_t sample_count = 128;
    constexpr std::uint64_t golden_ratio_step =
        0x9E3779B9;  // Of 2^32, so that no period of the map biases the samples.
    const GridLayout& layout = storage.get_layout();
    const std::size_t index_count = layout.get_index(-1, layout.height);
    std::uint64_t convex_count = 0;
    std::uint64_t concave_count = 0;
    std::uint64_t open_count = 1;
    for (std::uint64_t i = 0; i < sample_count; ++i) {
        const auto index = static_cast<std::size_t>((i * golden_ratio_step & 0xFFFFFFFF) * index_count >> 32);
        const std::uint64_t upper = storage.get_open_cells().get_window(index);
        const std::uint64_t lower =
            storage.get_open_cells().get_window(index + static_cast<unsigned>(layout.row_stride));
        // A block of 2x2 cells is a convex corner if three are open, and a concave corner if one is.
        const std::uint64_t corners = (upper ^ lower ^ (upper ^ lower) << 1) & ~std::uint64_t{1};
        const std::uint64_t open_columns = (upper & lower) | (upper & lower) << 1;
        convex_count += count_bits(corners & open_columns);
        concave_count += count_bits(corners & ~open_columns);
        open_count += count_bits(upper);
    }
    // Each obstacle has four more convex corners than concave ones.
    const std::uint64_t obstacle_count =
        (convex_count - min_value(convex_count, concave_count)) * count_open_cells(storage) / (4 * open_count);
    return 1000 * obstacle_count / (storage.get_jump_points().get_jump_point_count() + 1);
}

/// With fewer open cells than this for each jump point, the overlay beats jump point search on a large map.
inline constexpr std::uint64_t min_sparse_cells_per_jump_point = 5;

/// Whether jump point search beats the overlay on a layered map: it has one terrain, and few jump points and portals.
inline bool has_open_floors(const overlay::MapSource& source, std::uint64_t percent) {
    constexpr std::uint64_t max_portals_per_floor = 4;  // Each interrupts the scans that pass it.
    const auto floor_count = static_cast<std::uint64_t>(source.get_floor_count());
    if (source.get_portals().size() * percent > max_portals_per_floor * floor_count * 100) return false;
    for (int floor = 0; floor < source.get_floor_count(); ++floor) {
        const GridStorage& storage = get_storage(source.get_grid(floor));
        if (source.get_floor_view(floor).layout || !storage.is_uniform() ||
            storage.get_histogram().min_terrain != get_storage(source.get_grid(0)).get_histogram().min_terrain ||
            !allows_canonical_pruning(MovementModel(storage, source.get_profile())) ||
            min_sparse_cells_per_jump_point * storage.get_jump_points().get_jump_point_count() * percent >
                count_open_cells(storage) * 100)
            return false;
    }
    return true;
}

/// Whether the jump point graph, with an edit for every ten queries, beats jump point search.
inline bool is_jump_graph_faster(std::uint64_t jump_point_count, std::uint64_t open_count) {
    // The live search's time grows with the jump points J, and a repair's with the open cells A for each of them. The
    // threshold (J^2 / A)^3 > 60^3 J is fitted to 60 Moving AI maps; near it the two are about equally fast.
    constexpr std::uint64_t threshold = 60 * 60 * 60;
    constexpr std::uint64_t max_ratio = 1 << 20;  // Its cube does not overflow.
    // With fewer jump points the graph's fixed costs decide, except in a maze.
    constexpr std::uint64_t min_jump_point_count = 4000, min_maze_ratio = 2500;
    const std::uint64_t ratio = min_value(jump_point_count * jump_point_count / (open_count + 1), max_ratio);
    if (jump_point_count < min_jump_point_count) return ratio > min_maze_ratio;
    return ratio * ratio * ratio > threshold * jump_point_count;
}

/// The structure that is likely to be fastest, its repairs included. `percent` scales the number of jump
/// points, so that a caller can tell whether the map is near a threshold.
inline IndexStructure select_structure(const overlay::MapSource& source, std::uint64_t percent = 100) {
    using enum IndexStructure;
    if (source.get_portal_graph() != nullptr) return has_open_floors(source, percent) ? none : overlay;
    const PlanarView& view = source.get_floor_view(0);
    const GridStorage& storage = get_storage(*view.grid);
    const MovementModel model(storage, source.get_profile());
    const std::uint64_t jump_point_count = storage.get_jump_points().get_jump_point_count() * percent / 100;
    // Here the live search has a weak heuristic, slow jumps or no jumps.
    if (!storage.is_uniform()) return overlay;
    if (view.layout || model.get_min_cost() == 0) return jump_point_count != 0 ? overlay : none;

    // With fewer jump points the live search ends before the overlay has searched the tiles of its ends.
    constexpr std::uint64_t min_overlay_jump_point_count = 8000;
    // Above this density many paths tie, and an index must visit them all. The overlay then needs twice as many jump
    // points to win.
    constexpr std::uint64_t scattered_obstacle_density = 30;
    const std::uint64_t open_count = count_open_cells(storage);
    const auto is_overlay_faster = [&](std::uint64_t margin) {
        return jump_point_count >= min_overlay_jump_point_count &&
               min_sparse_cells_per_jump_point * jump_point_count > margin * open_count;
    };
    const bool prefers_jump_graph = is_jump_graph_faster(jump_point_count, open_count);
    if (!prefers_jump_graph && !is_overlay_faster(1)) return none;
    if (sample_obstacle_density(storage) * 100 >= scattered_obstacle_density * percent)
        return is_overlay_faster(2) ? overlay : none;
    const bool allows_jump_graph = !view.wrap && model.get_moves() == Moves::eight && model.get_unit_size() == 1 &&
                                   allows_canonical_pruning(model) && model.get_cost_range().max_cost != 0;
    if (allows_jump_graph) return prefers_jump_graph ? jump_graph : none;
    return is_overlay_faster(1) ? overlay : none;
}

/// What planning needs to know of the map. `apply_edits` computes it, so that a query only reads it.
struct MapSummary {
    IndexStructure structure = IndexStructure::none;
    /// Whether every edge costs the same in both directions.
    bool is_symmetric = false;
    /// Whether nearly every cell has the minimum cost, so that the live search heads straight for the goal.
    bool has_tight_heuristic = false;
    /// Whether the cells are square, and a scan passes only a few.
    bool has_dense_obstacles = false;
    /// A goal within this many cells in x and in y always goes to the live search first.
    unsigned near_distance = Grid::side_limit;
    /// About the mean length of a straight scan to a jump point.
    std::uint64_t scan_length = 0;
};

inline bool has_tight_heuristic(const MovementModel& model) {
    constexpr std::uint64_t min_cheapest_percent = 90;
    const GridStorage& storage = model.get_storage();
    const auto& histogram = storage.get_histogram();
    const Cost min_cost = model.get_min_cost();
    std::uint64_t cheapest_count = 0;
    std::uint64_t passable_count = 0;
    for (unsigned terrain = histogram.min_terrain; terrain <= histogram.max_terrain; ++terrain) {
        const Cost cost = model.get_terrain_cost(static_cast<std::uint8_t>(terrain));
        cheapest_count += cost == min_cost ? histogram.cell_counts[terrain] : 0;
        passable_count += cost != infinite_cost ? histogram.cell_counts[terrain] : 0;
    }
    return min_cost != 0 && 100 * cheapest_count >= min_cheapest_percent * passable_count;
}

/// Beyond this distance the jump point graph is faster than the live search, in the mean.
inline std::uint64_t get_jump_graph_distance(std::uint64_t scan_length) { return 4 * scan_length; }

inline MapSummary summarize_map(const overlay::MapSource& source) {
    constexpr std::uint64_t max_dense_scan_length = 8;
    constexpr std::uint64_t max_scan_length = 128;  // Keeps the estimates finite on a map with no obstacles.
    // Within these the overlay's set-up takes longer than the live search.
    constexpr unsigned loose_near_distance = 14, tight_near_distance = 36;
    MapSummary summary{.structure = select_structure(source), .has_tight_heuristic = true};
    summary.is_symmetric = source.get_portal_graph() == nullptr && get_storage(source.get_grid(0)).is_uniform();
    if (summary.structure == IndexStructure::none) return summary;
    std::uint64_t open_count = 0;
    std::uint64_t jump_point_count = 1;
    bool has_hex_floor = false;
    for (int floor = 0; floor < source.get_floor_count(); ++floor) {
        const GridStorage& storage = get_storage(source.get_grid(floor));
        open_count += count_open_cells(storage);
        jump_point_count += storage.get_jump_points().get_jump_point_count();
        has_hex_floor = has_hex_floor || source.get_floor_view(floor).layout;
        if (!has_tight_heuristic(MovementModel(storage, source.get_profile()))) summary.has_tight_heuristic = false;
    }
    // A jump point is counted once for each of the four directions in which a scan stops on it.
    summary.scan_length = min_value(4 * open_count / jump_point_count + 1, max_scan_length);
    summary.has_dense_obstacles = !has_hex_floor && summary.scan_length <= max_dense_scan_length;
    // Two thirds, since the corner of a square is further than its side.
    summary.near_distance = summary.structure == IndexStructure::jump_graph
                                ? static_cast<unsigned>(2 * get_jump_graph_distance(summary.scan_length) / 3)
                            : summary.has_tight_heuristic ? tight_near_distance
                                                          : loose_near_distance;
    return summary;
}

}  // namespace gridwend::detail
