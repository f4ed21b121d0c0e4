// The geometric oracle for round units: brute force in doubles, which shares no code with the library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <gridwend/grid_point.hpp>

#include "reference_graph.hpp"

namespace support {

using gridwend::GridPoint;

inline double get_distance(GridPoint a, GridPoint b) { return std::hypot(a.x - b.x, a.y - b.y); }

inline GridPoint interpolate(GridPoint a, GridPoint b, double t) {
    return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)};
}

inline double get_distance_to_segment(GridPoint point, GridPoint a, GridPoint b) {
    if (a == b) return get_distance(point, a);
    const double projection = (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y);
    return get_distance(point, interpolate(a, b, std::clamp(projection / std::pow(get_distance(a, b), 2), 0.0, 1.0)));
}

/// One floor of square cells. Coordinates may lie beyond a seam.
class DiscOracle {
public:
    DiscOracle(const FloorSpec& floor, const UnitSpec& unit) : floor_(floor), unit_(unit) {}

    /// Cells for which this is true are obstacles too.
    std::function<bool(gridwend::Cell)> is_forbidden = {};

    /// Infinity where the cell is blocked.
    double get_cell_cost(int x, int y) const {
        const gridwend::Cell cell = floor_.wrap_cell({x, y});
        const int terrain = floor_.grid.at(cell);
        if (terrain == gridwend::wall || (is_forbidden && is_forbidden(cell))) return infinity;
        const auto entry = unit_.terrain_costs.find(terrain);
        if (entry == unit_.terrain_costs.end()) return terrain;
        return entry->second >= gridwend::forbidden ? infinity : entry->second;
    }

    double get_cost_at(GridPoint point) const { return get_cell_cost(to_int(point.x), to_int(point.y)); }

    /// The distance from the segment to the nearest blocked cell, or `limit` if that is less.
    double get_clearance(GridPoint a, GridPoint b, double limit) const {
        if (integrate_cost(a, b) == infinity || get_cost_at(a) == infinity) return 0;
        double clearance = limit;
        for (int y = to_int(std::min(a.y, b.y) - limit); y <= to_int(std::max(a.y, b.y) + limit); ++y) {
            for (int x = to_int(std::min(a.x, b.x) - limit); x <= to_int(std::max(a.x, b.x) + limit); ++x) {
                if (get_cell_cost(x, y) != infinity) continue;
                const std::array<GridPoint, 4> corners = {
                    {{x + 0.0, y + 0.0}, {x + 1.0, y + 0.0}, {x + 1.0, y + 1.0}, {x + 0.0, y + 1.0}}};
                for (std::size_t i = 0; i < 4; ++i) {
                    clearance = std::min({clearance, get_distance_to_segment(corners[i], a, b),
                                          get_distance_to_segment(a, corners[i], corners[(i + 1) % 4]),
                                          get_distance_to_segment(b, corners[i], corners[(i + 1) % 4])});
                }
            }
        }
        return clearance;
    }

    /// Whether a point can follow the segment: it may touch a blocked cell, but not pass between two.
    bool is_point_path_valid(GridPoint a, GridPoint b, double tolerance = 4e-5) const {
        const auto is_valid_at = [&](double t) {
            const GridPoint point = interpolate(a, b, t);
            const auto is_open = [&](int dx, int dy) {
                return get_cost_at({point.x + dx * tolerance, point.y + dy * tolerance}) != infinity;
            };
            const int open_count = is_open(-1, -1) + is_open(1, -1) + is_open(-1, 1) + is_open(1, 1);
            return open_count != 0 && (open_count != 2 || is_open(-1, -1) != is_open(1, 1) || point == a || point == b);
        };
        const std::vector<double> crossings = list_crossings(a, b);
        for (std::size_t i = 1; i < crossings.size(); ++i) {
            if (!is_valid_at(crossings[i]) || !is_valid_at((crossings[i - 1] + crossings[i]) / 2)) return false;
        }
        return true;
    }

    /// Within the library's resolution.
    bool is_clear(GridPoint a, GridPoint b, double radius) const {
        return radius < 1e-4 ? is_point_path_valid(a, b) : get_clearance(a, b, radius) >= radius - 5e-5;
    }

    /// The integral of the cell cost along the segment.
    double integrate_cost(GridPoint a, GridPoint b) const {
        const std::vector<double> crossings = list_crossings(a, b);
        double cost = 0;
        for (std::size_t i = 1; i < crossings.size(); ++i) {
            const double length = (crossings[i] - crossings[i - 1]) * get_distance(a, b);
            if (length > 1e-9) cost += length * get_cost_at(interpolate(a, b, (crossings[i - 1] + crossings[i]) / 2));
        }
        return cost;
    }

    /// The length of the shortest path of a point, by Dijkstra's algorithm on the visibility graph of convex corners.
    double find_optimal_length(GridPoint start, GridPoint goal) const {
        std::vector<GridPoint> points = {start, goal};
        for (int y = 1; y < floor_.grid.height(); ++y) {
            for (int x = 1; x < floor_.grid.width(); ++x) {
                const auto is_blocked = [&](int dx, int dy) { return get_cell_cost(x - dx, y - dy) == infinity; };
                if (is_blocked(0, 0) + is_blocked(0, 1) + is_blocked(1, 0) + is_blocked(1, 1) == 1)
                    points.push_back({x + 0.0, y + 0.0});
            }
        }
        AdjacencyList edges(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                if (!is_point_path_valid(points[i], points[j])) continue;
                edges[i].push_back({j, get_distance(points[i], points[j])});
                edges[j].push_back({i, get_distance(points[i], points[j])});
            }
        }
        std::vector<double> costs(points.size(), infinity);
        costs.at(0) = 0;
        return run_dijkstra(edges, costs).at(1);
    }

private:
    static int to_int(double value) { return static_cast<int>(std::floor(value)); }

    /// The parameters, from 0 to 1, at which the segment crosses a grid line.
    static std::vector<double> list_crossings(GridPoint a, GridPoint b) {
        std::vector<double> crossings = {0, 1};
        for (const auto coordinate : {&GridPoint::x, &GridPoint::y}) {
            const auto [low, high] = std::minmax(a.*coordinate, b.*coordinate);
            for (int line = to_int(low) + 1; line < high; ++line)
                crossings.push_back((line - a.*coordinate) / (b.*coordinate - a.*coordinate));
        }
        std::ranges::sort(crossings);
        return crossings;
    }

    const FloorSpec& floor_;
    const UnitSpec& unit_;
};

/// A point of a random cell: its centre, a corner, a multiple of 1/10 or an arbitrary one.
inline GridPoint pick_point(const gridwend::Grid& grid, Random& random) {
    const gridwend::Cell cell = random.next_bool(0.9) ? pick_open_cell(grid, random) : pick_cell(grid, random);
    const int steps = random.pick({0, 2, 10, 999983});
    const auto pick_fraction = [&] { return steps == 0 ? 0.5 : random.next_int(steps) / static_cast<double>(steps); };
    return {cell.x + pick_fraction(), cell.y + pick_fraction()};
}

}  // namespace support
