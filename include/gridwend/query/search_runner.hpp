// Runs one SearchAttempt: selects the instance of the A* loop for its engine, and owns the engines' scratch.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "../core/astar_search.hpp"
#include "../engines/grid_astar.hpp"
#include "../engines/jps/jump_point_store.hpp"
#include "../engines/jps/rule_zones.hpp"
#include "goal_heuristic.hpp"
#include "portal_heuristic.hpp"
#include "reachability_probe.hpp"

namespace gridwend::detail {

/// How good an end for a partial path is. Lower is better.
struct EndRank {
    std::uint64_t distance_squared = ~std::uint64_t{0};
    Cost cost = infinite_cost;

    bool is_better_than(const EndRank& other) const {
        return distance_squared != other.distance_squared ? distance_squared < other.distance_squared
                                                          : cost < other.cost;
    }
};

struct SearchRequest {
    SearchAttempt attempt;
    Cost cost_limit = cost_ceiling;
    bool tracks_nearest = false;  // Whether to record the best end for a partial path.
    bool can_end_early = false;   // Whether `max_expansions` may end the search with that path.
};

template <Topology T>
class SearchRunner {
public:
    GRIDWEND_COLD explicit SearchRunner(std::pmr::memory_resource* memory)
        : state_(memory),
          cells_(memory),
          step_costs_(memory),
          jump_points_(memory),
          rule_zones_(memory),
          heuristic_(memory) {}

    /// The arguments outlive the search. `target` is `region`, or includes each of its reachable cells and no cell
    /// outside it. `starts` are on one floor.
    GRIDWEND_NOINLINE void start(const T& topology, GoalRegion<T>& region, GoalRegion<T>& target,
                                 ListView<SearchStart> starts, const SearchRequest& request) {
        topology_ = &topology;
        region_ = &region;
        target_ = &target;
        pending_starts_ = starts;
        request_ = request;
        step_costs_.clear();
        nearest_index_ = no_node;
        nearest_rank_ = {};
        ranked_count_ = 0;
        const auto& floor = topology.get_floor(starts[0].cell);
        CostRange range = floor.get_model().get_cost_range();
        // On a floor whose steps are much cheaper than a bucket is wide, each node would be reopened many times.
        if constexpr (T::is_layered) range.min_cost = floor.get_model().get_min_possible_cost();
        heuristic_.reset(topology, target, request.attempt.heuristic, range.min_cost, starts[0].cell);

        // Without the exact order, the G of a node that is not the goal can lag behind its parent links.
        const bool is_greedy = request.attempt.is_greedy;
        const bool needs_exact_order = is_greedy || (request.tracks_nearest && request.can_end_early);
        state_.reset({.bucket_width = needs_exact_order ? 0
                                      : is_jump()       ? range.min_cost / 2
                                                        : select_bucket_width(range),
                      .cost_limit = request.cost_limit,
                      .is_limit_on_g = is_greedy || (request.tracks_nearest && !is_jump()),
                      .can_reopen = !is_greedy,
                      // Across free terrain every node ties, and breadth-first order keeps the path short.
                      .tie_break = range.min_cost == 0 ? TieBreak::oldest_first : TieBreak::newest_first,
                      .scale = topology.get_scale()});
        is_jump() ? jump_points_.clear() : cells_.clear(topology.get_extent().x, topology.get_extent().y);
    }

    /// Expands at most `expansion_limit` nodes. Each engine has one instance of the loop for the plain query, and one
    /// for all other options.
    template <AnyRuleReference Rule, class Observer>
    Outcome advance(std::size_t expansion_limit, const Rule& rule, Observer* observer) {
        if (!pending_starts_.empty())
            is_jump() ? add_starts(jump_points_.get_nodes(), no_observer) : add_starts(cells_, observer);
        const auto run = [&](auto& nodes, const auto& expander, const auto& heuristic, const auto& is_goal) {
            return AStarSearch(state_, nodes, expander, heuristic, observer).run(is_goal, expansion_limit);
        };
        constexpr bool can_jump = std::same_as<Observer, const NoObserver>;
        const SuccessorTable* pruning_table =
            request_.attempt.allows_pruning ? &get_successor_table(Moves::eight) : nullptr;
        if constexpr (!T::is_layered) {
            if (is_plain()) {
                const MovementModel& model = topology_->get_model();
                const Cell goal = target_->get_goals()[0];
                const CellHeuristic heuristic(heuristic_.get_metric().axes, goal);
                if (!is_jump()) {
                    step_costs_.update(model);
                    return run(cells_, SquareGridExpander(model, step_costs_, pruning_table, rule), heuristic,
                               OneGoal<Cell>{goal});
                }
                if constexpr (can_jump) {
                    if (rule_zones_.get_boxes().empty())
                        return run(jump_points_.get_nodes(), JumpScanner(model.to_default_model(), CellScanGoal{goal}),
                                   heuristic, OneGoal<PackedCell>{goal});
                }
            }
        }
        const RegionHeuristic heuristic{&heuristic_};
        const RegionGoalTest is_goal{this, request_.tracks_nearest ? std::nullopt : target_->get_single_cell()};
        if constexpr (can_jump) {
            if (is_jump()) {
                const RegionScanGoal<T> goal(*target_);
                if constexpr (T::is_square && !Rule::is_present) {
                    return run(jump_points_.get_nodes(), JumpScanner(topology_->get_model(), goal), heuristic, is_goal);
                } else {
                    const ZonedSearchGoal zoned_goal{goal, target_->get_single_cell(), goal.get_max_offset()};
                    return run(jump_points_.get_nodes(),
                               ZonedJumpExpander(*topology_, zoned_goal, rule_zones_.get_boxes(), rule), heuristic,
                               is_goal);
                }
            }
        }
        return run(cells_, TopologyExpander(*topology_, pruning_table, rule), heuristic, is_goal);
    }

    bool tracks_nearest() const { return request_.tracks_nearest; }
    bool is_jump() const { return request_.attempt.engine == Engine::jump; }

    /// Whether the search runs the loop for a one-cell unit, with one goal cell, on a plain grid.
    bool is_plain() const {
        if constexpr (T::is_layered) {
            return false;
        } else {
            const auto& geometry = topology_->get_geometry();
            const MovementModel& model = topology_->get_model();
            return (is_jump() ? model.is_default() : model.get_unit_size() == 1) && !request_.tracks_nearest &&
                   target_->get_single_cell() && !heuristic_.get_metric().is_euclidean && !geometry.is_hex() &&
                   !geometry.wraps_x() && !geometry.wraps_y();
        }
    }

    std::size_t get_expansion_count() const { return state_.expansion_count; }
    NodeIndex get_goal_index() const { return state_.goal_index; }
    Cost get_current_f() const { return state_.open_set.get_current_f(); }

    /// The best end for a partial path among the closed nodes, or `no_node`.
    NodeIndex get_nearest_index() const { return nearest_index_; }
    EndRank get_nearest_rank() const { return nearest_rank_; }

    /// After an A* search has emptied its open set, takes the next row of a tile into account for the best end. Returns
    /// false if none is left.
    GRIDWEND_INLINE bool rank_next_row() {
        if (ranked_count_ == cells_.get_index_count()) return false;
        request_.tracks_nearest = true;
        const NodeIndex first = std::exchange(ranked_count_, ranked_count_ + TiledNodeStore::tile_size);
        for (NodeIndex index = first; index != ranked_count_; ++index) {
            if (cells_.get_g(index) != infinite_cost) visit_closed_node(cells_.get_node(index), index);
        }
        return true;
    }

    RuleZones& get_rule_zones() { return rule_zones_; }
    const GoalHeuristic<T>& get_heuristic() const { return heuristic_; }

    /// Lists every cell from a start to the node `index`, and returns the cost.
    GRIDWEND_NOINLINE Cost write_path(NodeIndex index, Buffer<Cell>& cells) {
        is_jump() ? jump_points_.write_path(*topology_, index, cells) : list_path(cells_, index, cells);
        return get_g(index);
    }

    /// Calls `visitor` with the cells that an A* search reached in the tile numbered `tile`. False if there is no such
    /// tile.
    template <std::invocable<Cell> Visitor>
    bool visit_reached_cells(std::uint32_t tile, const Visitor& visitor) const {
        constexpr NodeIndex tile_area = TiledNodeStore::tile_size * TiledNodeStore::tile_size;
        if (is_jump() || tile >= cells_.get_index_count() / tile_area) return false;
        for (NodeIndex index = tile * tile_area; index < (tile + 1) * tile_area; ++index) {
            if (cells_.get_g(index) != infinite_cost) visitor(cells_.get_node(index));
        }
        return true;
    }

    /// Whether the search may have read a cell of `box`, which is on one floor.
    bool has_read(const Box& box) {
        if (is_jump()) return jump_points_.has_read(*topology_, box);
        constexpr int tile_size = TiledNodeStore::tile_size;
        for (int y = box.low.y & -tile_size; y <= box.high.y; y += tile_size) {
            for (int x = box.low.x & -tile_size; x <= box.high.x; x += tile_size) {
                if (cells_.has_tile({x, y})) return true;
            }
        }
        return false;
    }

    std::size_t bytes_used() const {
        return state_.open_set.bytes_used() + cells_.bytes_used() + step_costs_.bytes_used() +
               jump_points_.bytes_used() + rule_zones_.bytes_used() + heuristic_.bytes_used();
    }

private:
    struct RegionHeuristic {
        GoalHeuristic<T>* heuristic;
        GRIDWEND_INLINE Cost operator()(Cell cell) const { return heuristic->estimate_cost(cell); }
    };

    struct RegionGoalTest {
        SearchRunner* runner;
        std::optional<Cell> goal;  // Set if a comparison is enough.
        GRIDWEND_INLINE bool operator()(Cell cell, NodeIndex index) const {
            return goal ? cell == *goal : runner->visit_closed_node(cell, index);
        }
    };

    /// No expander is needed, so all instances of the loop share this code.
    template <NodeStore Store, class Observer>
    void add_starts(Store& nodes, Observer* observer) {
        AStarSearch search(state_, nodes, nullptr, RegionHeuristic{&heuristic_}, observer);
        for (const SearchStart& start : std::exchange(pending_starts_, {})) search.add_start(start.cell, start.cost);
    }

    Cost get_g(NodeIndex index) { return is_jump() ? jump_points_.get_nodes().get_g(index) : cells_.get_g(index); }

    /// Returns whether the node is a goal.
    GRIDWEND_NOINLINE bool visit_closed_node(Cell cell, NodeIndex index) {
        // H is 0 on a goal.
        if (!request_.tracks_nearest && get_g(index) < get_current_f()) return false;
        // A greater distance matters to neither test.
        const std::uint64_t nearest =
            request_.tracks_nearest ? min_value(nearest_rank_.distance_squared, infinite_cost - 1) : 0;
        const std::uint64_t limit = max_value(nearest, region_->get_reach().radius_squared) + 1;
        const EndRank rank{region_->get_distance_squared(cell, limit), get_g(index)};
        if (request_.tracks_nearest && rank.is_better_than(nearest_rank_)) {
            nearest_rank_ = rank;
            nearest_index_ = index;
            if (request_.cost_limit != cost_ceiling) limit_f(rank.distance_squared);
        }
        return region_->contains(cell, rank.distance_squared);
    }

    /// Branch and bound: an end within the cost limit, and no further than `distance_squared`, has a limited F.
    GRIDWEND_COLD void limit_f(std::uint64_t distance_squared) {
        if (target_ != region_ || request_.attempt.is_greedy || distance_squared == infinite_cost) return;
        const Cost max_h = heuristic_.get_goal_metric().get_max_estimate(distance_squared, topology_->get_unit_size());
        state_.open_set.set_upper_bound(request_.cost_limit + max_h + 1);
    }

    const T* topology_ = nullptr;
    GoalRegion<T>* region_ = nullptr;
    GoalRegion<T>* target_ = nullptr;
    ListView<SearchStart> pending_starts_;
    SearchRequest request_;
    NodeIndex nearest_index_ = no_node;
    EndRank nearest_rank_;
    NodeIndex ranked_count_ = 0;
    SearchState state_;
    TiledNodeStore cells_;
    StepCostTable step_costs_;
    JumpPointStore<T> jump_points_;
    RuleZones rule_zones_;
    GoalHeuristic<T> heuristic_;
};

}  // namespace gridwend::detail
