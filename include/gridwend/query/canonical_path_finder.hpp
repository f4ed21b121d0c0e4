// Answers the baked queries that need no index: those whose canonical path costs what it would in free space.
#pragma once

#include "../engines/direct_path.hpp"
#include "../spaces/topology.hpp"

namespace gridwend::detail {

/// On a map other than a square grid it answers no query.
template <Topology T>
class CanonicalPathFinder {
public:
    explicit CanonicalPathFinder(const T& topology) : topology_(topology) {}

    bool is_traversable(Cell cell) const { return topology_.is_traversable(cell); }
    static bool try_path(Cell /*start*/, Cell /*goal*/, bool /*needs_cells*/, BasicPath<typename T::Node>& /*path*/) {
        return false;
    }

private:
    T topology_;
};

/// The grid is that of a MapSnapshot: it never changes, and has a wall wherever the unit does not fit.
template <Topology T>
    requires(T::is_square)
class CanonicalPathFinder<T> {
public:
    explicit CanonicalPathFinder(const T& topology)
        : model_(topology.get_model()),
          metric_(model_.get_free_space_metric()),
          default_model_(model_.get_storage(), model_.get_moves()),
          default_metric_(MovementModel(model_.get_storage(), {.moves = model_.get_moves()}).get_free_space_metric()),
          scale_(model_.get_scale()),
          is_lowest_terrain_cheapest_(!model_.has_cost_table() || model_.get_storage().is_uniform()) {}

    GRIDWEND_INLINE bool is_traversable(Cell cell) const { return default_model_.is_traversable(cell); }

    /// Returns whether it has filled `path`. Without `needs_cells` that gets only its outcome and its cost.
    GRIDWEND_INLINE bool try_path(Cell start, Cell goal, bool needs_cells, Path& path) const {
        const auto [primary, secondary] = make_canonical_segment(model_.get_moves(), start, goal);
        if (is_lowest_terrain_cheapest_ ? !is_clear(default_model_, start, primary, secondary, default_metric_)
                                        : !is_clear(model_, start, primary, secondary, metric_))
            return false;
        if (needs_cells) write_runs(start, primary, secondary, PathWriter::get_nodes(path));
        PathWriter::finish(path, Outcome::found, metric_.get_cost_between(start, goal), scale_);
        return true;
    }

private:
    MovementModel model_;
    AxisMetric metric_;
    DefaultMovementModel default_model_;  // Faster, and as good where it agrees on which terrain is cheapest.
    AxisMetric default_metric_;
    CostScale scale_;
    bool is_lowest_terrain_cheapest_;
};

}  // namespace gridwend::detail
