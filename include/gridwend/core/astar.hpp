// A* over a game's own map type. The loop itself is in astar_search.hpp.
#pragma once

#include <cfloat>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <type_traits>
#include <utility>

#include "../path.hpp"
#include "../support/cost.hpp"
#include "../support/errors.hpp"
#include "astar_search.hpp"
#include "hashed_node_store.hpp"
#include "heuristics.hpp"
#include "observer.hpp"
#include "recorder.hpp"

namespace gridwend {

/// Where an AStar stops, with `over_budget`. An unbounded world needs one of them.
struct Budget {
    double max_cost = DBL_MAX;              ///< The most that a path may cost.
    std::size_t max_expansions = SIZE_MAX;  ///< The most nodes to expand.
};

/// The heuristic that makes an AStar run Dijkstra's algorithm.
struct ZeroHeuristic {
    template <class Node>
    constexpr double operator()(const Node& /*from*/, const Node& /*goal*/) const {
        return 0;
    }
};

/// Has a trivially copyable type `Node`, with `==` and `std::hash`. It also needs a member
/// `successors(node, step) const` that calls `step(next, cost)` for each edge out of `node`.
template <class Space>
concept SearchSpace =
    std::is_trivially_copyable_v<typename Space::Node> && requires(const typename Space::Node& node) { node == node; };

/// A reusable A* search. `heuristic(node, goal)` estimates the remaining cost; if it never overestimates, paths are
/// cheapest. `observer` is called with each `SearchEvent<Node>`.
template <SearchSpace Space, class Heuristic = ZeroHeuristic, class Observer = NoObserver>
class AStar {
public:
    using Node = typename Space::Node;

    /// Keeps a reference to `space`, and its own heuristic and observer.
    explicit AStar(const Space& space, Heuristic heuristic = {}, Observer observer = {},
                   std::pmr::memory_resource* memory = nullptr)
        : space_(&space),
          heuristic_(std::move(heuristic)),
          observer_(std::move(observer)),
          state_(memory),
          nodes_(memory) {}
    explicit AStar(const Space&& space, Heuristic heuristic = {}, Observer observer = {},
                   std::pmr::memory_resource* memory = nullptr) = delete;

    // A copied or moved struct that held both the space and this would search the old space.
    AStar(const AStar&) = delete;
    AStar& operator=(const AStar&) = delete;
    ~AStar() = default;

    /// Fills `path`, and returns `found`, `no_path` or `over_budget`.
    Outcome find(const Node& from, const Node& goal, BasicPath<Node>& path, const Budget& budget = {}) {
        start(from, goal, budget);
        return advance(SIZE_MAX, path);
    }

    /// Fills `path` with a cheapest path to any node for which `is_goal(node)` is true. With no goal node to give the
    /// heuristic, this is Dijkstra's algorithm.
    template <std::predicate<const Node&> IsGoal>
    Outcome find_if(const Node& from, IsGoal&& is_goal, BasicPath<Node>& path, const Budget& budget = {}) {
        reset(from, detail::NoHeuristic{}, budget);
        return run(
            detail::NoHeuristic{}, [&](const Node& node, detail::NodeIndex) -> bool { return is_goal(node); }, SIZE_MAX,
            path);
    }

    /// Begins a search that `advance` continues.
    void start(const Node& from, const Node& goal, const Budget& budget = {}) {
        reset(from, IntegerHeuristic{&heuristic_, goal}, budget);
        goal_ = goal;
    }

    /// Expands at most `expansion_limit` more nodes. Returns `searching`, or what `find` would.
    Outcome advance(std::size_t expansion_limit, BasicPath<Node>& path) {
        if (!goal_) detail::raise_invalid_argument("gridwend: advance needs a search that start began");
        const Node goal = *goal_;
        goal_.reset();  // If the game's code throws, the search is cancelled.
        const Outcome outcome =
            run(IntegerHeuristic{&heuristic_, goal}, detail::OneGoal<Node>{goal}, expansion_limit, path);
        goal_ = goal;
        return outcome;
    }

    /// The number of nodes that the latest search has expanded.
    std::size_t expansions() const { return state_.expansion_count; }
    /// The search's own observer.
    Observer& observer() { return observer_; }
    /// The bytes that the search has allocated.
    std::size_t bytes_used() const { return state_.open_set.bytes_used() + nodes_.bytes_used(); }

private:
    struct IntegerExpander {
        const Space* space;

        template <class Relaxer>
        void expand(const Node& node, const Relaxer& relaxer) const {
            space->successors(node, [&](const Node& next, double cost) {
                if (!detail::is_unbounded(cost)) relaxer.relax_edge(next, detail::to_step_cost("a step's cost", cost));
            });
        }
    };

    struct IntegerHeuristic {
        const Heuristic* heuristic;
        Node goal;

        detail::Cost operator()(const Node& node) const {
            const auto estimate = static_cast<double>((*heuristic)(node, goal));
            return detail::to_cost(detail::require_non_negative("a heuristic's estimate", estimate));
        }
    };

    template <class CostHeuristic>
    void reset(const Node& from, const CostHeuristic& heuristic, const Budget& budget) {
        const double max_cost = detail::require_valid_max_cost(budget.max_cost);
        goal_.reset();
        state_.reset({.cost_limit = detail::to_cost(max_cost)});
        nodes_.clear();
        max_expansions_ = budget.max_expansions;
        detail::reset_observer(observer_);
        detail::AStarSearch(state_, nodes_, IntegerExpander{space_}, heuristic, &observer_).add_start(from);
    }

    template <class CostHeuristic, class IsGoal>
    Outcome run(const CostHeuristic& heuristic, const IsGoal& is_goal, std::size_t expansion_limit,
                BasicPath<Node>& path) {
        using detail::PathWriter;
        PathWriter::fail(path, Outcome::no_path);
        const std::size_t remaining = max_expansions_ - expansions();
        const Outcome outcome = detail::AStarSearch(state_, nodes_, IntegerExpander{space_}, heuristic, &observer_)
                                    .run(is_goal, detail::min_value(expansion_limit, remaining));
        if (outcome == Outcome::searching && expansion_limit >= remaining)
            return PathWriter::fail(path, Outcome::over_budget);
        if (outcome != Outcome::found) return PathWriter::fail(path, outcome);
        detail::PathClearGuard guard(path);
        detail::list_path(nodes_, state_.goal_index, PathWriter::get_nodes(path));
        PathWriter::finish(path, outcome, state_.goal_cost);
        return guard.dismiss();
    }

    const Space* space_;
    Heuristic heuristic_;
    Observer observer_;
    detail::SearchState state_;
    detail::HashedNodeStore<Node> nodes_;
    std::optional<Node> goal_;  // Set while there is a search to advance.
    std::size_t max_expansions_ = 0;
};

}  // namespace gridwend
