// An exact shortest-path index for a square grid of one terrain, and the resumable stages that build it and repair it.
//
// The jump point graph follows every edit. The subgoal graph serves only the landmarks, whose bounds hold on any map
// with fewer obstacles. So it takes an opened cell at once, and a blocked one later, in the background.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../../spaces/topology.hpp"
#include "../../spaces/traversable_rows.hpp"
#include "jump_point_graph.hpp"
#include "landmarks.hpp"
#include "subgoal_graph.hpp"

namespace gridwend::detail::jump_graph {

class JumpIndex {
public:
    /// `grid` outlives the index. `metric` gives the cost of its terrain.
    JumpIndex(const Grid& grid, const AxisMetric& metric, std::pmr::memory_resource* memory)
        : grid_(&grid),
          metric_(metric),
          revision_(get_revision(grid)),
          size_{grid.width(), grid.height()},
          corners_(get_storage(grid).get_layout(), memory),
          jump_points_(corners_, memory),
          subgoals_(get_storage(grid).get_layout(), corners_, memory),
          components_(memory),
          landmarks_(metric, memory),
          dirty_tiles_(memory),
          changed_boxes_(memory) {
        components_.add_floor({size_.x, size_.y, false, false, {}});
    }

    JumpIndex(const JumpIndex&) = delete;
    JumpIndex& operator=(const JumpIndex&) = delete;
    ~JumpIndex() = default;

    GRIDWEND_INLINE const GridStorage& get_grid_storage() const { return get_storage(*grid_); }
    GRIDWEND_INLINE const AxisMetric& get_metric() const { return metric_; }
    GRIDWEND_INLINE const CornerTable& get_corners() const { return corners_; }
    GRIDWEND_INLINE const JumpPointGraph& get_jump_points() const { return jump_points_; }
    GRIDWEND_INLINE const SubgoalGraph& get_subgoals() const { return subgoals_; }
    GRIDWEND_INLINE const Landmarks& get_landmarks() const { return landmarks_; }

    bool has_feasible_landmarks() const { return !subgoals_.get_edges().has_dirty_nodes() && landmarks_.is_feasible(); }
    /// Changes whenever the potentials may have.
    std::uint64_t get_landmark_version() const { return landmark_version_; }

    /// Whether a path leads from one cell to the other. The index must be current.
    bool may_connect(Cell a, Cell b) const {
        return components_.get_component(0, a.x, a.y) == components_.get_component(0, b.x, b.y);
    }

    /// Whether the jump points and the components are those of the grid as it is now. The landmarks may lag.
    bool is_current() const {
        return !is_updating_ && is_grid_read() && changed_boxes_.empty() && !jump_points_.get_edges().has_dirty_nodes();
    }

    /// False if an update has thrown, the grid was replaced, its terrain has another cost, or most numbered cells are
    /// no longer corners.
    bool can_update(const AxisMetric& metric) const {
        constexpr std::size_t min_corner_limit = 10'000;
        return !is_updating_ && !is_replaced_since(*grid_, revision_) && metric.per_longer == metric_.per_longer &&
               corners_.size() < min_corner_limit + 2 * get_grid_storage().get_jump_points().get_jump_point_count();
    }

    /// Returns false if `max_work` ran out first. Each stage starts only when those before it have finished.
    GRIDWEND_NOINLINE bool update(std::size_t max_work) {
        WorkBudget budget{max_work};
        is_updating_ = true;
        ++landmark_version_;
        while (!budget.is_exhausted() && !is_grid_read()) {
            if (build_step_ < 2 * count_tiles()) {
                continue_build(budget);
            } else if (dirty_tiles_.empty()) {
                collect_changes();
            } else {
                read_edited_tile(dirty_tiles_.pop_back(), budget);
            }
        }
        components_.relabel();
        for (; !changed_boxes_.empty() && !budget.is_exhausted(); budget.consume(10 * scan_work))
            jump_points_.mark_nodes_around(get_grid_storage(), changed_boxes_.pop_back());
        for (; jump_points_.get_edges().has_dirty_nodes() && !budget.is_exhausted(); budget.consume(scan_work / 4))
            jump_points_.repair_next_node(get_grid_storage());
        repair_landmarks(budget);
        refresh_landmarks(max_work - budget.remaining, budget);
        is_updating_ = false;
        return is_current() && has_feasible_landmarks() && !is_refresh_urgent_;
    }

    std::size_t bytes_used() const {
        return corners_.bytes_used() + jump_points_.bytes_used() + subgoals_.bytes_used() + components_.bytes_used() +
               landmarks_.bytes_used() + dirty_tiles_.bytes_used() + changed_boxes_.bytes_used();
    }

private:
    static constexpr int tile_size = TileRevisions::tile_size;
    static constexpr std::size_t scan_work = 16;
    static constexpr std::size_t tile_work = 16;

    /// The cells that an edit has changed, with their neighbours.
    struct ChangedCells {
        std::optional<Box> box;

        void add(Cell cell, Cell size) {
            const Cell low{max_value(cell.x - 1, 0), max_value(cell.y - 1, 0)};
            const Cell high{min_value(cell.x + 1, size.x - 1), min_value(cell.y + 1, size.y - 1)};
            box = box.value_or(Box{low, low}).extend_to(low).extend_to(high);
        }
    };

    static std::size_t count_tiles(int length) {
        return static_cast<std::size_t>((length + tile_size - 1) / tile_size);
    }
    std::size_t count_tiles() const { return count_tiles(size_.x) * count_tiles(size_.y); }

    Box get_tile_box(Cell origin) const {
        return {origin, {min_value(origin.x + tile_size, size_.x) - 1, min_value(origin.y + tile_size, size_.y) - 1}};
    }
    Box get_tile_box(std::size_t tile) const {
        return get_tile_box(Cell{static_cast<int>(tile % count_tiles(size_.x)) * tile_size,
                                 static_cast<int>(tile / count_tiles(size_.x)) * tile_size});
    }

    bool is_grid_read() const { return is_built_ && revision_ == get_revision(*grid_) && dirty_tiles_.empty(); }

    /// Copies a tile into `components_`, and calls `visitor(cell, is_open)` for each cell that has changed.
    template <std::invocable<Cell, bool> Visitor>
    void read_tile(const Box& tile, const Visitor& visitor) {
        const GridStorage& storage = get_grid_storage();
        components_.write_rows(
            0, tile.low.x, tile.low.y, tile.high.x, tile.high.y, [&](int x, int y, std::uint64_t old_row) {
                const std::uint64_t row = storage.get_open_cells().get_window(storage.get_layout().get_index(x, y));
                const std::uint64_t changes = (row ^ old_row) & make_bit_range(tile.low.x - x, tile.high.x - x);
                for (std::uint64_t bits = changes; bits != 0; bits &= bits - 1) {
                    const unsigned bit = find_lowest_bit(bits);
                    visitor(Cell{x + static_cast<int>(bit), y}, (row >> bit & 1U) != 0);
                }
                return old_row ^ changes;
            });
    }

    /// One pass over the tiles reads the cells, and a second one finds the corners.
    void continue_build(WorkBudget& budget) {
        if (build_step_ < count_tiles()) {
            read_tile(get_tile_box(build_step_), [&](Cell cell, bool) { subgoals_.toggle_cell(cell); });
        } else {
            subgoals_.update_subgoals(get_tile_box(build_step_ - count_tiles()));
        }
        budget.consume(6 * tile_work);
        is_built_ = ++build_step_ == 2 * count_tiles();
        if (is_built_) jump_points_.mark_all_nodes();
    }

    void collect_changes() {
        for_each_changed_area(*grid_, std::exchange(revision_, get_revision(*grid_)),
                              [&](Area area) { dirty_tiles_.push_back({area.x, area.y}); });
        if (dirty_tiles_.size() <= count_tiles() / 4 + 4) return;
        is_refresh_urgent_ = true;
        refresh_step_ = 0;
    }

    void read_edited_tile(Cell origin, WorkBudget& budget) {
        ChangedCells changed;
        ChangedCells opened;
        read_tile(get_tile_box(origin), [&](Cell cell, bool is_open) {
            changed.add(cell, size_);
            if (!is_open || subgoals_.is_open(cell)) return;
            subgoals_.toggle_cell(cell);
            opened.add(cell, size_);
        });
        if (changed.box) changed_boxes_.push_back(*changed.box);
        needs_refresh_ = needs_refresh_ || changed.box;
        update_subgoals(opened, budget);
    }

    /// Gives the subgoal graph the tile's new obstacles.
    void block_cells(const Box& tile, WorkBudget& budget) {
        ChangedCells blocked;
        for (int y = tile.low.y; y <= tile.high.y; ++y) {
            for (int x = tile.low.x; x <= tile.high.x; ++x) {
                if (!subgoals_.is_open({x, y}) || grid_->at({x, y}) != wall) continue;
                subgoals_.toggle_cell({x, y});
                blocked.add({x, y}, size_);
            }
        }
        update_subgoals(blocked, budget);
    }

    void update_subgoals(const ChangedCells& cells, WorkBudget& budget) {
        budget.consume(tile_work);
        if (!cells.box) return;
        subgoals_.update_subgoals(*cells.box);
        subgoals_.mark_subgoals_around(*cells.box);
        const auto [low, high] = *cells.box;
        budget.consume(2 * scan_work * static_cast<unsigned>(high.x - low.x + high.y - low.y));
    }

    void repair_landmarks(WorkBudget& budget) {
        landmarks_.add_corners(corners_.size());
        for (; subgoals_.get_edges().has_dirty_nodes() && !budget.is_exhausted(); budget.consume(scan_work)) {
            const NodeIndex node = subgoals_.repair_next_node();
            landmarks_.invalidate_node(node, subgoals_.is_subgoal(corners_.get_cell(node)));
        }
        landmarks_.continue_repair(subgoals_.get_edges(), budget);
    }

    /// Edits loosen the bounds. A refresh blocks the cells of each tile, and then reselects each landmark. Unless the
    /// edits were many at once, it runs in the background, at a fraction of the cost of the repairs.
    void refresh_landmarks(std::size_t repair_work, WorkBudget& budget) {
        constexpr std::size_t min_credit = 16;
        // The first landmark may be arbitrary, so it is selected again.
        const std::size_t step_count = count_tiles() + landmark_count + 1;
        if (refresh_step_ == step_count && std::exchange(needs_refresh_, false)) refresh_step_ = 0;
        std::size_t credit = is_refresh_urgent_ ? SIZE_MAX : min_credit + repair_work / 16;
        while (refresh_step_ != step_count && refresh_debt_ < credit && !budget.is_exhausted()) {
            credit -= std::exchange(refresh_debt_, 0);
            const std::size_t old_remaining = budget.remaining;
            if (refresh_step_ < count_tiles()) {
                block_cells(get_tile_box(refresh_step_++), budget);
                repair_landmarks(budget);
            } else {
                WorkBudget slice{min_value(credit, budget.remaining)};
                if (landmarks_.continue_selection(subgoals_.get_edges(), corners_, components_, slice)) ++refresh_step_;
                budget.consume(min_value(credit, budget.remaining) - slice.remaining);
            }
            refresh_debt_ = old_remaining - budget.remaining;
        }
        refresh_debt_ -= min_value(refresh_debt_, credit);
        is_refresh_urgent_ = is_refresh_urgent_ && refresh_step_ != step_count;
    }

    const Grid* grid_;
    AxisMetric metric_;
    Revision revision_;
    Cell size_;
    CornerTable corners_;
    JumpPointGraph jump_points_;
    SubgoalGraph subgoals_;
    ComponentLabels components_;
    Landmarks landmarks_;

    std::size_t build_step_ = 0;
    bool is_built_ = false;
    bool is_updating_ = false;
    Buffer<Cell> dirty_tiles_;
    Buffer<Box> changed_boxes_;

    std::size_t refresh_step_ = 0;
    /// The work that the refresh has done beyond its credit.
    std::size_t refresh_debt_ = 0;
    bool needs_refresh_ = false;
    bool is_refresh_urgent_ = true;
    std::uint64_t landmark_version_ = 0;
};

}  // namespace gridwend::detail::jump_graph
