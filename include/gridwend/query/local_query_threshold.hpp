// The distance within which the live search is faster than an index, whose queries have a fixed cost.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../accelerators/build_budget.hpp"
#include "../floor_cell.hpp"
#include "../spaces/topology.hpp"

namespace gridwend::detail {

/// A query within `distance` on both axes goes to the live search first. That stops at `work_limit`, because a nearby
/// goal may still need a long path.
struct LocalQueryThreshold {
    int distance = 0;
    std::uint64_t work_limit = 0;

    GRIDWEND_INLINE bool is_local(Cell start, Cell goal) const {
        return max_value(abs_value(start.x - goal.x), abs_value(start.y - goal.y)) <= distance;
    }
};

/// Draws the same random cells of a map's plane in every bake.
template <MapView View>
class CellSampler {
public:
    explicit CellSampler(const View& view) : view_(view) {}

    /// Nothing if the draw is a wall. The map has a floor.
    std::optional<Cell> draw_cell() {
        return draw_cell_near(to_plane_cell({0, 0, draw_int(0, view_.get_floor_count() - 1)}), Grid::side_limit);
    }

    /// The same, on the floor of `centre` and within `distance` of it on both axes.
    std::optional<Cell> draw_cell_near(Cell centre, int distance) {
        const auto [centre_x, centre_y, floor] = from_plane_cell(centre);
        const Grid& grid = *view_.get_floor_view(floor).grid;
        const int x = draw_int(max_value(centre_x - distance, 0), min_value(centre_x + distance, grid.width() - 1));
        const int y = draw_int(max_value(centre_y - distance, 0), min_value(centre_y + distance, grid.height() - 1));
        if (grid.at({x, y}) == wall) return std::nullopt;
        return to_plane_cell({x, y, floor});
    }

private:
    int draw_int(int low, int high) {
        return low + static_cast<int>(generator_.next_index(static_cast<std::size_t>(max_value(high - low, 0)) + 1));
    }

    View view_;
    SampleGenerator generator_;
};

/// `get_live_work(start, goal, limit)` returns at most `limit`. `get_index_work(start, goal)` returns 0 for a query
/// that needs no search, and nothing if there is no path.
template <class Measure>
concept WorkMeasure = requires(Measure& measure, Cell cell, std::uint64_t limit) {
    { measure.get_live_work(cell, cell, limit) } -> std::same_as<std::uint64_t>;
    { measure.get_index_work(cell, cell) } -> std::same_as<std::optional<std::uint64_t>>;
};

inline constexpr std::size_t query_sample_size = 32;
inline constexpr int max_draw_count = 1 << 15;

/// Whether the live search does more work on random queries than an index that needs `fixed_work`, plus
/// `work_per_cell` for each cell of distance. It stops as soon as that is certain.
template <MapView View, WorkMeasure Measure>
bool is_live_search_slower(const View& view, Measure& measure, std::uint64_t fixed_work, std::uint64_t work_per_cell) {
    CellSampler sampler(view);
    Cell queries[query_sample_size][2];
    std::size_t query_count = 0;
    std::uint64_t remaining_work = 0;
    for (int i = 0; i < max_draw_count && query_count < query_sample_size; ++i) {
        const std::optional<Cell> start = sampler.draw_cell();
        const std::optional<Cell> goal = start ? sampler.draw_cell() : std::nullopt;
        if (!start || !goal) continue;
        const int distance =
            max_value(abs_value(start->x - goal->x), abs_value(from_plane_cell(*start).y - from_plane_cell(*goal).y));
        remaining_work += fixed_work + work_per_cell * static_cast<unsigned>(distance);
        queries[query_count][0] = *start;
        queries[query_count++][1] = *goal;
    }
    for (std::size_t i = 0; i < query_count && remaining_work != 0; ++i)
        remaining_work -= measure.get_live_work(queries[i][0], queries[i][1], remaining_work);
    return remaining_work == 0;
}

/// Compares the work of sample queries at increasing distances, until the index does less.
template <MapView View, WorkMeasure Measure>
LocalQueryThreshold measure_local_query_threshold(const View& view, Measure& measure) {
    int max_side = 0;
    for (int floor = 0; floor < view.get_floor_count(); ++floor) {
        const Grid& grid = *view.get_floor_view(floor).grid;
        max_side = max_value(max_side, max_value(grid.width(), grid.height()));
    }
    CellSampler sampler(view);
    LocalQueryThreshold threshold;
    while (threshold.distance < max_side) {
        const int distance = max_value(6, threshold.distance + threshold.distance / 2);
        Cell queries[query_sample_size][2];
        std::size_t query_count = 0;
        std::size_t unreachable_count = 0;
        std::uint64_t index_work = 0;
        for (int i = 0;
             i < max_draw_count && query_count < query_sample_size && unreachable_count < 8 * query_sample_size; ++i) {
            const std::optional<Cell> start = sampler.draw_cell();
            const std::optional<Cell> goal = start ? sampler.draw_cell_near(*start, distance) : std::nullopt;
            if (!start || !goal || threshold.is_local(*start, *goal)) continue;
            const std::optional<std::uint64_t> work = measure.get_index_work(*start, *goal);
            unreachable_count += static_cast<std::size_t>(!work);
            if (!work || *work == 0) continue;
            index_work += *work;
            queries[query_count][0] = *start;
            queries[query_count++][1] = *goal;
        }
        const std::uint64_t work_limit = query_count == 0 ? threshold.work_limit : 3 * index_work / 2 / query_count;
        std::uint64_t live_work = 0;
        for (std::size_t i = 0; i < query_count; ++i) {
            const std::uint64_t work = measure.get_live_work(queries[i][0], queries[i][1], work_limit);
            live_work += work < work_limit ? work : work_limit + index_work / query_count;
        }
        if (live_work > index_work) break;
        threshold = {distance, work_limit};
    }
    return threshold;
}

}  // namespace gridwend::detail
