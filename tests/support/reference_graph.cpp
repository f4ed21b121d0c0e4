// The rules of movement, written from the documentation.
#include "reference_graph.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace support {
using gridwend::Cell;
using gridwend::HexLayout;
using gridwend::Moves;

namespace {

/// A hex centre in doubled coordinates: `along` counts half hexes within a staggered line, and `line` counts lines.
struct DoubledHex {
    int along;
    int line;
};

int get_stagger(const FloorSpec& floor, int line) {
    const bool shifts_odd_lines = floor.hex_layout == HexLayout::odd_rows || floor.hex_layout == HexLayout::odd_columns;
    return (line % 2 != 0) == shifts_odd_lines ? 1 : 0;
}

DoubledHex to_doubled(const FloorSpec& floor, Cell cell) {
    if (!floor.has_staggered_rows()) std::swap(cell.x, cell.y);
    return {2 * cell.x + get_stagger(floor, cell.y), cell.y};
}

/// The distance between two cells of the unwrapped plane.
double get_plane_distance(const FloorSpec& floor, Cell a, Cell b) {
    if (!floor.hex_layout) return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
    const int along = std::abs(to_doubled(floor, a).along - to_doubled(floor, b).along);
    const int lines = std::abs(to_doubled(floor, a).line - to_doubled(floor, b).line);
    const int step_count = lines + std::max(0, (along - lines) / 2);
    return step_count;
}

/// Calls `visitor` with `cell` and with its images one period away.
template <class Visitor>
void for_each_image(const FloorSpec& floor, Cell cell, const Visitor& visitor) {
    const int x_range = floor.wraps_x() ? 1 : 0;
    const int y_range = floor.wraps_y() ? 1 : 0;
    for (int y = -y_range; y <= y_range; ++y) {
        for (int x = -x_range; x <= x_range; ++x)
            visitor(Cell{cell.x + x * floor.grid.width(), cell.y + y * floor.grid.height()});
    }
}

bool is_wall(const FloorSpec& floor, Cell cell) { return floor.grid.at(floor.wrap_cell(cell)) == 0; }

bool is_square_line_clear(const FloorSpec& floor, Cell from, Cell to) {
    const int dx = std::abs(to.x - from.x);
    const int dy = std::abs(to.y - from.y);
    const auto is_wall_at = [&](int i, int j) {
        return is_wall(floor, {from.x + (to.x < from.x ? -i : i), from.y + (to.y < from.y ? -j : j)});
    };
    for (int j = 0; j <= dy; ++j) {
        for (int i = 0; i <= dx; ++i) {
            const bool crosses_interior = 2 * std::abs(i * dy - j * dx) < dx + dy;
            if (crosses_interior && (i != dx || j != dy) && is_wall_at(i, j)) return false;
            const bool crosses_corner = i < dx && j < dy && (2 * i + 1) * dy == (2 * j + 1) * dx;
            if (crosses_corner && is_wall_at(i + 1, j) && is_wall_at(i, j + 1)) return false;
        }
    }
    return true;
}

/// Samples the segment once for each step, displaced slightly to one `side`, and takes the hex with the nearest centre.
bool is_hex_line_clear(const FloorSpec& floor, Cell from, Cell to, int side) {
    const auto get_centre = [&](Cell cell) {
        const DoubledHex hex = to_doubled(floor, cell);
        return std::pair(hex.along / 2.0, hex.line * std::sqrt(0.75));
    };
    const auto [x0, y0] = get_centre(from);
    const auto [x1, y1] = get_centre(to);
    const auto step_count = static_cast<int>(get_plane_distance(floor, from, to));
    Cell current = from;
    for (int step = 1; step < step_count; ++step) {
        const double x = x0 + (x1 - x0) * step / step_count + side * 1e-7 * (y1 - y0);
        const double y = y0 + (y1 - y0) * step / step_count - side * 1e-7 * (x1 - x0);
        const Cell previous = current;
        double min_distance = infinity;
        for (int i = 0; i < 9; ++i) {
            const Cell candidate{previous.x + i % 3 - 1, previous.y + i / 3 - 1};
            const double distance = std::hypot(get_centre(candidate).first - x, get_centre(candidate).second - y);
            if (distance < min_distance) {
                min_distance = distance;
                current = candidate;
            }
        }
        if (is_wall(floor, current)) return false;
    }
    return true;
}

bool is_line_clear(const FloorSpec& floor, Cell from, Cell to) {
    if (!floor.hex_layout) return is_square_line_clear(floor, from, to);
    return is_hex_line_clear(floor, from, to, 1) || is_hex_line_clear(floor, from, to, -1);
}

}  // namespace

bool is_same_cost(double a, double b) {
    return a == b || (std::max(a, b) != infinity && std::abs(a - b) <= 1e-7 * std::abs(b) + 1e-12);
}

std::vector<double> run_dijkstra(const AdjacencyList& edges, std::vector<double> costs) {
    using Entry = std::pair<double, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_set;
    for (std::size_t i = 0; i < costs.size(); ++i) {
        if (costs[i] != infinity) open_set.emplace(costs[i], i);
    }
    while (!open_set.empty()) {
        const auto [cost, node] = open_set.top();
        open_set.pop();
        if (cost > costs[node]) continue;
        for (const ReferenceEdge& edge : edges[node]) {
            if (cost + edge.cost >= costs[edge.node]) continue;
            costs[edge.node] = cost + edge.cost;
            open_set.emplace(costs[edge.node], edge.node);
        }
    }
    return costs;
}

ReferenceGraph::ReferenceGraph(MapSpec map, UnitSpec unit) : map_(std::move(map)), unit_(std::move(unit)) {
    for (int floor = 0; floor < std::ssize(map_.floors); ++floor) {
        first_indices_.push_back(nodes_.size());
        const gridwend::Grid& grid = map_.get_grid(floor);
        for (int y = 0; y < grid.height(); ++y) {
            for (int x = 0; x < grid.width(); ++x) nodes_.push_back({x, y, floor});
        }
    }
    for (const Node node : nodes_) cell_costs_.push_back(compute_cell_cost(node));
    edges_.resize(nodes_.size());
    for (const Node node : nodes_) add_adjacent_edges(node);
    for (const PortalSpec& portal : map_.portals) {
        if (is_traversable(portal.from) && is_traversable(portal.to)) add_edge(portal.from, portal.to, portal.cost);
    }
}

ReferenceGraph::ReferenceGraph(const gridwend::Grid& grid, const gridwend::Options& options)
    : ReferenceGraph(make_map_spec(grid), UnitSpec{options}) {}

std::size_t ReferenceGraph::get_index(Node node) const {
    const int offset = node.y * map_.get_floor(node.floor).grid.width() + node.x;
    return first_indices_[static_cast<std::size_t>(node.floor)] + static_cast<std::size_t>(offset);
}

Node ReferenceGraph::offset_node(Node node, int dx, int dy) const {
    const Cell cell = map_.get_floor(node.floor).wrap_cell({node.x + dx, node.y + dy});
    return {cell.x, cell.y, node.floor};
}

double ReferenceGraph::get_cell_cost(Node node) const {
    return map_.contains(node) ? cell_costs_[get_index(node)] : infinity;
}

double ReferenceGraph::compute_cell_cost(Node node) const {
    const gridwend::Grid& grid = map_.get_floor(node.floor).grid;
    const int size = unit_.options.unit_size;
    if (size > grid.width() || size > grid.height()) return infinity;
    double max_cost = 0;
    for (int i = 0; i < size * size; ++i) {
        const int terrain = grid.at(to_cell(offset_node(node, i % size, i / size)));
        if (terrain == 0) return infinity;
        const auto entry = unit_.terrain_costs.find(terrain);
        max_cost = std::max(max_cost, entry == unit_.terrain_costs.end() ? terrain : entry->second);
    }
    return max_cost;
}

double ReferenceGraph::evaluate_rule(Node from, Node to) const {
    const int size = unit_.options.unit_size;
    double max_cost = 0;
    for (int i = 0; unit_.rule && i < size * size; ++i) {
        const Node cell_from = offset_node(from, i % size, i / size);
        const Node cell_to = offset_node(to, i % size, i / size);
        // A blocked footprint may extend past the edge of the map.
        if (map_.contains(cell_from) && map_.contains(cell_to))
            max_cost = std::max(max_cost, unit_.rule(cell_from, cell_to));
    }
    return max_cost >= gridwend::forbidden ? infinity : max_cost;
}

bool ReferenceGraph::is_diagonal_allowed(Node from, int dx, int dy) const {
    const Moves moves = unit_.options.moves;
    if (moves == Moves::four || moves == Moves::eight_squeeze) return moves == Moves::eight_squeeze;
    int open_side_count = 0;
    bool has_detour = false;
    for (const Node side : {offset_node(from, dx, 0), offset_node(from, 0, dy)}) {
        if (!is_traversable(side)) continue;
        ++open_side_count;
        has_detour =
            has_detour || evaluate_rule(from, side) + evaluate_rule(side, offset_node(from, dx, dy)) != infinity;
    }
    return has_detour && (open_side_count == 2 || moves == Moves::eight_cut_corners);
}

void ReferenceGraph::add_adjacent_edges(Node from) {
    const FloorSpec& floor = map_.get_floor(from.floor);
    edges_[get_index(from)].reserve(8);
    for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        const Node to = offset_node(from, dx, dy);
        if (to == from || !map_.contains(to) || (is_traversable(from) && !is_traversable(to))) continue;
        const double cell_cost = is_traversable(to) ? get_cell_cost(to) : 1;
        if (floor.hex_layout) {
            if (get_plane_distance(floor, to_cell(from), {from.x + dx, from.y + dy}) == 1)
                add_edge(from, to, cell_cost);
        } else if (dx == 0 || dy == 0) {
            add_edge(from, to, cell_cost);
        } else if (is_diagonal_allowed(from, dx, dy)) {
            add_edge(from, to, cell_cost * unit_.options.diagonal_cost);
        }
    }
}

void ReferenceGraph::add_edge(Node from, Node to, double cost) {
    const double total_cost = cost + evaluate_rule(from, to);
    if (total_cost != infinity) edges_[get_index(from)].push_back({get_index(to), total_cost});
}

double ReferenceGraph::get_step_cost(Node from, Node to) const {
    if (!map_.contains(from)) return infinity;
    double min_cost = infinity;
    for (const ReferenceEdge& edge : edges_[get_index(from)]) {
        if (nodes_[edge.node] == to) min_cost = std::min(min_cost, edge.cost);
    }
    return min_cost;
}

double ReferenceGraph::get_path_cost(std::span<const Node> path) const {
    double cost = 0;
    for (std::size_t i = 1; i < path.size(); ++i) cost += get_step_cost(path[i - 1], path[i]);
    return cost;
}

void ReferenceGraph::drop_blocked_nodes(std::vector<double>& costs) const {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (cell_costs_[i] == infinity) costs.at(i) = infinity;
    }
}

std::vector<double> ReferenceGraph::compute_costs_from(Node start) const {
    std::vector<double> costs(nodes_.size(), infinity);
    if (is_traversable(start)) costs[get_index(start)] = 0;
    return run_dijkstra(edges_, std::move(costs));
}

std::vector<double> ReferenceGraph::compute_costs_from_sources(std::vector<double> initial_costs) const {
    drop_blocked_nodes(initial_costs);
    return run_dijkstra(edges_, std::move(initial_costs));
}

std::vector<double> ReferenceGraph::compute_costs_to_sources(std::vector<double> initial_costs) const {
    drop_blocked_nodes(initial_costs);
    AdjacencyList reversed_edges(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (cell_costs_[i] == infinity) continue;
        for (const ReferenceEdge& edge : edges_[i]) reversed_edges[edge.node].push_back({i, edge.cost});
    }
    return run_dijkstra(reversed_edges, std::move(initial_costs));
}

double ReferenceGraph::get_distance(Node a, Node b) const {
    if (a.floor != b.floor) return infinity;
    const FloorSpec& floor = map_.get_floor(a.floor);
    double min_distance = infinity;
    for_each_image(floor, to_cell(b), [&](Cell image) {
        min_distance = std::min(min_distance, get_plane_distance(floor, to_cell(a), image));
    });
    return min_distance;
}

double ReferenceGraph::get_footprint_distance(Node node, Node target) const {
    if (node.floor != target.floor) return infinity;
    const FloorSpec& floor = map_.get_floor(node.floor);
    const int extent = unit_.options.unit_size - 1;
    double min_distance = infinity;
    for_each_image(floor, to_cell(target), [&](Cell image) {
        const Cell nearest{std::clamp(image.x, node.x, node.x + extent), std::clamp(image.y, node.y, node.y + extent)};
        min_distance = std::min(min_distance, get_plane_distance(floor, nearest, image));
    });
    return min_distance;
}

Visibility ReferenceGraph::get_visibility(Node node, Node target) const {
    if (node.floor != target.floor) return Visibility::hidden;
    const FloorSpec& floor = map_.get_floor(node.floor);
    const double distance = get_footprint_distance(node, target);
    const int size = unit_.options.unit_size;
    bool has_clear_line = false;
    bool has_blocked_line = false;
    for (int i = 0; i < size * size; ++i) {
        const Cell cell = to_cell(offset_node(node, i % size, i / size));
        for_each_image(floor, to_cell(target), [&](Cell image) {
            if (get_plane_distance(floor, cell, image) != distance) return;
            (is_line_clear(floor, cell, image) ? has_clear_line : has_blocked_line) = true;
        });
    }
    if (!has_clear_line) return Visibility::hidden;
    return has_blocked_line ? Visibility::ambiguous : Visibility::visible;
}

bool ReferenceGraph::is_within_goal_radius(Node node, Node goal) const {
    const double radius = unit_.options.goal_radius;
    if (radius == 0) return node == goal;
    return node.floor == goal.floor && get_footprint_distance(node, goal) <= radius;
}

Node ReferenceGraph::pick_traversable_node(Random& random) const {
    Node node = pick_node(map_, random);
    for (int attempt = 0; attempt < 8 && !is_traversable(node); ++attempt) node = pick_node(map_, random);
    return node;
}

}  // namespace support
