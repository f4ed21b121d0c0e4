// The baselines, as a textbook gives them: A* on a standard heap, and a flood fill. They share no code with the
// library.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include <gridwend/grid.hpp>
#include <gridwend/options.hpp>

namespace bench {

inline constexpr double unreachable = std::numeric_limits<double>::infinity();
inline constexpr double diagonal = 1.4142135623730951;

/// A copy of a grid's terrain in a plain array, with the rules of movement.
class PlainMap {
public:
    explicit PlainMap(const gridwend::Grid& grid, gridwend::Moves moves = gridwend::Moves::eight)
        : width_(grid.width()), height_(grid.height()), moves_(moves) {
        terrain_.resize(to_index({0, height_}));
        for (std::size_t i = 0; i < size(); ++i) terrain_[i] = static_cast<std::uint8_t>(grid.at(to_cell(i)));
    }

    std::size_t size() const { return terrain_.size(); }
    std::size_t to_index(gridwend::Cell c) const {
        const int position = c.y * width_ + c.x;
        return static_cast<std::size_t>(position);
    }
    gridwend::Cell to_cell(std::size_t i) const { return {static_cast<int>(i) % width_, static_cast<int>(i) / width_}; }
    int at(gridwend::Cell c) const {
        return c.x >= 0 && c.y >= 0 && c.x < width_ && c.y < height_ ? terrain_[to_index(c)] : 0;
    }

    /// The cost of a step between neighbours; 0 where it is not allowed.
    double get_step_cost(gridwend::Cell from, gridwend::Cell to) const {
        if (from.x == to.x || from.y == to.y) return at(to);
        const int open_sides = (at({from.x, to.y}) != 0 ? 1 : 0) + (at({to.x, from.y}) != 0 ? 1 : 0);
        const bool allowed = moves_ == gridwend::Moves::eight_squeeze || open_sides == 2 ||
                             (moves_ == gridwend::Moves::eight_cut_corners && open_sides == 1);
        return allowed ? diagonal * at(to) : 0;
    }

    /// Calls `step(index, cost)` for each successor of a cell.
    template <class Step>
    void for_each_successor(std::size_t i, Step&& step) const {
        static constexpr int dx[] = {1, 0, -1, 0, 1, -1, -1, 1};
        static constexpr int dy[] = {0, 1, 0, -1, 1, 1, -1, -1};
        const gridwend::Cell from = to_cell(i);
        for (int d = 0; d < (moves_ == gridwend::Moves::four ? 4 : 8); ++d) {
            const gridwend::Cell to = {from.x + dx[d], from.y + dy[d]};
            if (const double cost = get_step_cost(from, to); cost > 0) step(to_index(to), cost);
        }
    }

    /// Manhattan for four neighbours, octile for eight.
    double get_heuristic(gridwend::Cell from, gridwend::Cell to) const {
        const int dx = std::abs(from.x - to.x);
        const int dy = std::abs(from.y - to.y);
        return moves_ == gridwend::Moves::four ? dx + dy : std::max(dx, dy) + (diagonal - 1) * std::min(dx, dy);
    }

private:
    int width_;
    int height_;
    gridwend::Moves moves_;
    std::vector<std::uint8_t> terrain_;
};

/// A* that keeps its arrays between queries, and stamps them so that it never clears them.
class TextbookAStar {
public:
    explicit TextbookAStar(const gridwend::Grid& grid, gridwend::Moves moves = gridwend::Moves::eight)
        : map_(grid, moves), nodes_(map_.size()) {}

    /// Lists the path, and returns its cost.
    double find(gridwend::Cell start, gridwend::Cell goal) {
        const std::size_t last = map_.to_index(goal);
        if (!search(start, last, [&](std::size_t i) { return map_.get_heuristic(map_.to_cell(i), goal); }))
            return unreachable;
        path_.assign(1, goal);
        for (std::size_t i = last; nodes_[i].parent != i; i = nodes_[i].parent) {
            path_.push_back(map_.to_cell(nodes_[i].parent));
        }
        std::reverse(path_.begin(), path_.end());
        return nodes_[last].g;
    }

    /// Dijkstra's algorithm over the whole map. Returns the cost from `start` to `sample`.
    double run_dijkstra(gridwend::Cell start, gridwend::Cell sample) {
        search(start, map_.size(), [](std::size_t) { return 0.0; });
        const Node& node = nodes_[map_.to_index(sample)];
        return node.closed == query_ ? node.g : unreachable;
    }

private:
    struct Node {
        double g = 0;
        std::size_t parent = 0;
        unsigned opened = 0;
        unsigned closed = 0;
    };

    template <class Heuristic>
    bool search(gridwend::Cell start, std::size_t goal, Heuristic heuristic) {
        using Entry = std::pair<double, std::size_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        nodes_[map_.to_index(start)] = {0, map_.to_index(start), ++query_, 0};
        open.emplace(0, map_.to_index(start));
        while (!open.empty()) {
            const std::size_t current = open.top().second;
            open.pop();
            if (current == goal) return true;
            if (std::exchange(nodes_[current].closed, query_) == query_) continue;
            map_.for_each_successor(current, [&](std::size_t next, double cost) {
                const double g = nodes_[current].g + cost;
                Node& node = nodes_[next];
                if (node.closed == query_ || (node.opened == query_ && node.g <= g)) return;
                node = {g, current, query_, 0};
                open.emplace(g + heuristic(next), next);
            });
        }
        return false;
    }

    PlainMap map_;
    std::vector<Node> nodes_;
    std::vector<gridwend::Cell> path_;
    unsigned query_ = 0;
};

/// Numbers the regions from 1, and gives walls 0. Four neighbours join the same cells as `Moves::eight`.
inline void flood_fill(const PlainMap& map, std::vector<int>& labels) {
    labels.assign(map.size(), 0);
    std::vector<gridwend::Cell> stack;
    int label = 1;
    const auto visit = [&](gridwend::Cell cell) {
        if (map.at(cell) == 0 || labels[map.to_index(cell)] != 0) return;
        labels[map.to_index(cell)] = label;
        stack.push_back(cell);
    };
    for (std::size_t i = 0; i < map.size(); ++i) {
        if (labels[i] != 0) continue;
        visit(map.to_cell(i));
        if (stack.empty()) continue;
        while (!stack.empty()) {
            const gridwend::Cell at = stack.back();
            stack.pop_back();
            visit({at.x, at.y + 1});
            visit({at.x, at.y - 1});
            visit({at.x + 1, at.y});
            visit({at.x - 1, at.y});
        }
        ++label;
    }
}

}  // namespace bench
