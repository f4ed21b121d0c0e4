// What a part of the golden hash is written with. Each golden_<feature>.hpp defines functions that hash a feature's
// results, and registers them with an inline PartRegistration. The build includes those files by their name.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <gridwend/gridwend.hpp>

#include "support/maps.hpp"

namespace golden {
using namespace gridwend;

/// FNV-1a over 64-bit values, with a fold so that high bits reach the low ones.
class Hash {
public:
    template <class Integer>
        requires std::integral<Integer> || std::is_enum_v<Integer>
    void add_integer(Integer value) {
        value_ = (value_ ^ static_cast<std::uint64_t>(value)) * 0x100000001B3;
        value_ ^= value_ >> 32;
    }

    /// Rounds to 1/65536, because the last bits of a double may differ between platforms.
    void add_cost(double value) { add_integer(value < 1e12 ? std::llround(value * 65536) : -1); }

    void add_node(Cell cell) {
        add_integer(cell.x);
        add_integer(cell.y);
    }

    void add_node(FloorCell cell) {
        add_node(Cell{cell.x, cell.y});
        add_integer(cell.floor);
    }

    template <class Nodes>
    void add_nodes(const Nodes& nodes) {
        add_integer(nodes.size());
        for (const auto& node : nodes) add_node(node);
    }

    template <class Node>
    void add_path(const BasicPath<Node>& path) {
        add_integer(path.outcome());
        add_integer(path.goal_index());
        add_cost(path.empty() ? 0 : path.cost());  // -ffast-math has no infinity.
        add_nodes(path);
    }

    std::uint64_t get_value() const { return value_; }

private:
    std::uint64_t value_ = 0xCBF29CE484222325;
};

/// One seeded map and one Moves. Draw one random value in each statement, or draw them inside braces, because the order
/// in which a call's arguments are evaluated differs between compilers.
struct Trial {
    Grid grid;
    Moves moves;
    support::Random random;
    Hash& hash;
    Pathfinder finder = {};
    Path path = {};

    Cell pick_cell() { return support::pick_open_cell(grid, random); }

    /// Random options that are valid on a square map.
    Options pick_options() {
        Options options = {moves, static_cast<Engine>(random.next_int(3))};
        if (random.next_bool(0.2)) options.heuristic = static_cast<Heuristic>(random.next_int(6));
        if (random.next_bool(0.2)) options.heuristic_weight = 1.7;
        if (random.next_bool(0.3)) options.diagonal_cost = random.pick({1.0, 1.3});
        if (random.next_bool(0.3)) options.allow_partial = true;
        if (random.next_bool(0.2)) options.goal_radius = 2.9;
        if (random.next_bool(0.2)) options.max_cost = 41.3;
        if (random.next_bool(0.2)) options.max_expansions = 90;
        if (random.next_bool(0.2)) options.unit_size = 2;
        if (random.next_bool(0.3)) options.terrain_costs.set(1, 1.1).set(3, random.pick({0.7, 0.0})).forbid(8);
        return options;
    }
};

/// `run` is called `round_count` times on each Trial: every MapKind and Moves, at 13x9 and at `large_size`.
struct Part {
    const char* name;
    void (*run)(Trial&);
    int round_count = 6;
    Cell large_size = {131, 67};
};

inline std::vector<Part>& get_parts() {
    static std::vector<Part> parts;
    return parts;
}

struct PartRegistration {
    explicit PartRegistration(const Part& part) { get_parts().push_back(part); }
};

}  // namespace golden
