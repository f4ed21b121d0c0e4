// The result of a query: its outcome, the cells to walk, and their cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>

#include "cell.hpp"
#include "support/buffer.hpp"
#include "support/cost.hpp"
#include "support/enum_name.hpp"

namespace gridwend {

/// How a query ended.
enum class Outcome : std::uint8_t {
    found,          ///< The path reaches the goal.
    partial,        ///< With `allow_partial`: the path ends as close to the goal as the search got.
    no_path,        ///< Nothing leads to the goal.
    blocked_start,  ///< The unit does not fit on the start.
    blocked_goal,   ///< The unit does not fit on the goal.
    outside_grid,   ///< The start or the goal is not on the grid.
    over_budget,    ///< `max_cost` or `max_expansions` stopped the search.
    searching,      ///< A sliced search needs more work.
    grid_changed,   ///< An edit between two slices affected the search.
};

/// The outcome's name, such as "no_path".
constexpr const char* to_string(Outcome outcome) {
    return detail::get_enum_name(outcome, {"found", "partial", "no_path", "blocked_start", "blocked_goal",
                                           "outside_grid", "over_budget", "searching", "grid_changed"});
}

namespace detail {
struct PathWriter;
}  // namespace detail

/// Every node of a path, start first. It is empty unless the outcome is `found` or `partial`.
template <class Node>
class BasicPath {
public:
    using value_type = Node;
    using const_iterator = const Node*;

    BasicPath() = default;
    /// An empty path that will allocate from `memory`.
    explicit BasicPath(std::pmr::memory_resource* memory) : nodes_(memory), turn_flags_(memory) {}

    /// How the query ended; `no_path` before any query.
    Outcome outcome() const { return summary_.value.outcome; }
    /// True for `found` only.
    explicit operator bool() const { return outcome() == Outcome::found; }
    /// The sum of the steps' costs; infinity for a failed query.
    double cost() const {
        const bool has_cost = outcome() == Outcome::found || outcome() == Outcome::partial;
        return has_cost ? summary_.value.scale.to_double(summary_.value.cost) : detail::get_infinity();
    }
    /// After `find_nearest`: which of the goals the path leads to.
    std::size_t goal_index() const { return summary_.value.goal_index; }

    /// The number of nodes, both ends included.
    std::size_t size() const { return nodes_.size(); }
    bool empty() const { return nodes_.empty(); }
    /// Indices are not checked, and `front` and `back` need a path that is not empty.
    const Node& operator[](std::size_t i) const { return nodes_[i]; }
    const Node& front() const { return nodes_[0]; }
    const Node& back() const { return nodes_[size() - 1]; }
    const Node* data() const { return nodes_.data(); }
    const Node* begin() const { return nodes_.begin(); }
    const Node* end() const { return nodes_.end(); }

    /// The two ends, each cell where the path turns, and both sides of each seam and portal.
    std::vector<Node> waypoints() const {
        using detail::runs_straight;
        std::vector<Node> result;
        for (std::size_t i = 0; i < size(); ++i) {
            const bool is_end = i == 0 || i + 1 == size();
            if (is_end ||
                (turn_flags_.empty() ? !runs_straight(nodes_[i - 1], nodes_[i], nodes_[i + 1]) : turn_flags_[i]))
                result.push_back(nodes_[i]);
        }
        return result;
    }

    /// The bytes that the path has allocated.
    std::size_t bytes_used() const { return nodes_.bytes_used() + turn_flags_.bytes_used(); }

private:
    friend struct detail::PathWriter;

    struct Summary {
        Outcome outcome = Outcome::no_path;
        detail::Cost cost = 0;
        detail::CostScale scale = {};
        std::size_t goal_index = 0;
    };

    detail::Buffer<Node> nodes_;
    detail::Buffer<bool> turn_flags_;  // One for each node, on maps where coordinates do not show the turns.
    detail::ResetOnMove<Summary> summary_;
};

/// A path of grid cells.
using Path = BasicPath<Cell>;

namespace detail {

/// The library's write access to a path.
struct PathWriter {
    /// Empties the path.
    template <class Node>
    static Outcome fail(BasicPath<Node>& path, Outcome outcome) {
        path.nodes_.clear();
        return finish(path, outcome, 0);
    }

    template <class Node>
    static Buffer<Node>& get_nodes(BasicPath<Node>& path) {
        return path.nodes_;
    }

    /// `finish` clears these, so they are written after it.
    template <class Node>
    static Buffer<bool>& get_turn_flags(BasicPath<Node>& path) {
        return path.turn_flags_;
    }

    template <class Node>
    static Outcome finish(BasicPath<Node>& path, Outcome outcome, Cost cost, CostScale scale = {}) {
        path.turn_flags_.clear();
        path.summary_.value = {.outcome = outcome, .cost = cost, .scale = scale};
        return outcome;
    }

    template <class Node>
    static Cost get_cost(const BasicPath<Node>& path) {
        return path.summary_.value.cost;
    }

    template <class Node>
    static void set_goal_index(BasicPath<Node>& path, std::size_t goal_index) {
        path.summary_.value.goal_index = goal_index;
    }
};

/// Clears the path if a query throws, so that no incomplete path is left.
template <class Node>
class PathClearGuard {
public:
    explicit PathClearGuard(BasicPath<Node>& path) : path_(&path) {}
    PathClearGuard(const PathClearGuard&) = delete;
    PathClearGuard& operator=(const PathClearGuard&) = delete;
    ~PathClearGuard() {
        if (path_ != nullptr) PathWriter::fail(*path_, Outcome::no_path);
    }

    /// The query ended without throwing.
    Outcome dismiss() { return std::exchange(path_, nullptr)->outcome(); }

private:
    BasicPath<Node>* path_;
};

}  // namespace detail
}  // namespace gridwend
