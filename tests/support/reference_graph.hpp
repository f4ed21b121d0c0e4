// The oracle: an explicit graph of one unit's legal steps, and Dijkstra's algorithm on it in doubles. It follows the
// documented rules, and takes nothing from the library but terrain values.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "map_spec.hpp"

namespace support {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Whether two costs agree within the documented precision. Infinity equals only itself.
bool is_same_cost(double a, double b);

struct ReferenceEdge {
    std::size_t node;
    double cost;
};

/// For each node index, the edges that leave it.
using AdjacencyList = std::vector<std::vector<ReferenceEdge>>;

/// Multi-source Dijkstra. `costs` holds each node's initial cost, which is infinity except at the sources.
std::vector<double> run_dijkstra(const AdjacencyList& edges, std::vector<double> costs);

/// Ambiguous where a wrapped axis offers two equally short lines, of which only one is clear.
enum class Visibility { hidden, visible, ambiguous };

/// A snapshot: it does not see later edits of the map.
class ReferenceGraph {
public:
    explicit ReferenceGraph(MapSpec map, UnitSpec unit = {});

    /// A square map. `options.terrain_costs` is not read: use UnitSpec::set_terrain_cost.
    explicit ReferenceGraph(const gridwend::Grid& grid, const gridwend::Options& options = {});

    const MapSpec& get_map() const { return map_; }
    const UnitSpec& get_unit() const { return unit_; }

    /// Every cell of every floor is a node, walls too. Indices go floor by floor, in row-major order.
    std::size_t get_node_count() const { return nodes_.size(); }
    Node get_node(std::size_t index) const { return nodes_.at(index); }
    std::size_t get_index(Node node) const;
    std::size_t get_index(gridwend::Cell cell) const { return get_index(to_node(cell)); }

    /// Whether the unit fits with its top-left cell on `node`. False outside the map.
    bool is_traversable(Node node) const { return get_cell_cost(node) != infinity; }

    /// The maximum terrain cost in the footprint; infinity where the unit does not fit.
    double get_cell_cost(Node node) const;

    /// The legal steps from a node, portals included. From a node where the unit does not fit, they are the steps that
    /// `allow_blocked_start` may take; no other edge enters such a node.
    const std::vector<ReferenceEdge>& get_edges(std::size_t index) const { return edges_.at(index); }

    /// The cost of the cheapest edge between two nodes; infinity if there is none.
    double get_step_cost(Node from, Node to) const;

    /// The sum of the step costs; infinity if a step is illegal.
    double get_path_cost(std::span<const Node> path) const;

    /// The cheapest cost from `start` to each node index. All are infinity if the unit does not fit on `start`.
    std::vector<double> compute_costs_from(Node start) const;
    std::vector<double> compute_costs_from(gridwend::Cell start) const { return compute_costs_from(to_node(start)); }

    /// The same from, or to, several sources. `initial_costs` has an entry for each node index, infinity except at the
    /// sources. Sources where the unit does not fit are ignored.
    std::vector<double> compute_costs_from_sources(std::vector<double> initial_costs) const;
    std::vector<double> compute_costs_to_sources(std::vector<double> initial_costs) const;

    /// Ignores walls: Euclidean on squares, steps on hexes, the shorter direction on a wrapped axis, and infinity
    /// across floors.
    double get_distance(Node a, Node b) const;

    /// The distance to `target` from the nearest cell of the footprint at `node`.
    double get_footprint_distance(Node node, Node target) const;

    /// Whether `target` is visible from the nearest cell of the footprint at `node`, as `requires_line_of_sight`
    /// defines it.
    Visibility get_visibility(Node node, Node target) const;

    /// Whether `node` ends a path to `goal`, given the unit's `goal_radius`. It does not test line of sight.
    bool is_within_goal_radius(Node node, Node goal) const;

    /// A random node, on which the unit fits unless eight attempts fail.
    Node pick_traversable_node(Random& random) const;

    /// Whether `path` is a legal path from `start` to `goal` that costs `expected_cost` or, if that is infinity, a
    /// failure.
    template <class Path, class PathNode = typename std::remove_cvref_t<decltype(*std::declval<Path>().begin())>>
    bool is_optimal_path(const Path& path, std::type_identity_t<PathNode> start, std::type_identity_t<PathNode> goal,
                         double expected_cost) const {
        if (expected_cost == infinity) return !path && path.empty();
        return path && path.front() == start && path.back() == goal && is_same_cost(path.cost(), expected_cost) &&
               is_same_cost(get_path_cost(to_nodes(path)), expected_cost);
    }

private:
    Node offset_node(Node node, int dx, int dy) const;
    double compute_cell_cost(Node node) const;
    double evaluate_rule(Node from, Node to) const;
    bool is_diagonal_allowed(Node from, int dx, int dy) const;
    void add_adjacent_edges(Node from);
    void add_edge(Node from, Node to, double cost);
    void drop_blocked_nodes(std::vector<double>& costs) const;

    MapSpec map_;
    UnitSpec unit_;
    std::vector<std::size_t> first_indices_;  // Of each floor.
    std::vector<Node> nodes_;
    std::vector<double> cell_costs_;
    AdjacencyList edges_;
};

}  // namespace support
