// Plain descriptions of a map of any type and of a unit, from which both the library's objects and the oracle are
// built.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gridwend/grid.hpp>
#include <gridwend/options.hpp>
#include <gridwend/spaces/hex.hpp>
#include <gridwend/spaces/layered.hpp>
#include <gridwend/spaces/wrapped.hpp>

#include "maps.hpp"

namespace support {

/// A node of any map type. Its floor is 0 unless the map is layered.
using Node = gridwend::FloorCell;

inline Node to_node(gridwend::Cell cell) { return {cell.x, cell.y, 0}; }
inline Node to_node(Node node) { return node; }
inline gridwend::Cell to_cell(Node node) { return {node.x, node.y}; }

/// Converts a range of Cell or FloorCell, such as a path.
template <class Range>
std::vector<Node> to_nodes(const Range& range) {
    std::vector<Node> nodes;
    for (const auto& element : range) nodes.push_back(to_node(element));
    return nodes;
}

enum class MapType { square, hex, wrapped, wrapped_hex, layered };

inline constexpr std::array all_map_types = {MapType::square, MapType::hex, MapType::wrapped, MapType::wrapped_hex,
                                             MapType::layered};

struct FloorSpec {
    gridwend::Grid grid;
    std::optional<gridwend::HexLayout> hex_layout = {};
    std::optional<gridwend::Wrap> wrap = {};

    bool wraps_x() const { return wrap && wrap != gridwend::Wrap::y; }
    bool wraps_y() const { return wrap && wrap != gridwend::Wrap::x; }

    /// Whether this is a hex floor whose rows, and not its columns, are staggered.
    bool has_staggered_rows() const {
        return hex_layout == gridwend::HexLayout::odd_rows || hex_layout == gridwend::HexLayout::even_rows;
    }

    /// Reduces each wrapped coordinate modulo the size.
    gridwend::Cell wrap_cell(gridwend::Cell cell) const;
};

/// A one-way portal.
struct PortalSpec {
    Node from;
    Node to;
    double cost;
};

struct MapSpec {
    std::vector<FloorSpec> floors;
    std::vector<PortalSpec> portals = {};
    bool is_layered = false;

    const FloorSpec& get_floor(int floor) const { return floors.at(static_cast<std::size_t>(floor)); }
    gridwend::Grid& get_grid(int floor = 0) { return floors.at(static_cast<std::size_t>(floor)).grid; }
    bool contains(Node node) const;
    bool has_hex_floor() const;
};

/// Returns the extra cost of a step, or infinity to forbid it.
using StepRule = std::function<double(Node, Node)>;

/// The options and the step rule of one kind of unit.
struct UnitSpec {
    gridwend::Options options = {};
    StepRule rule = {};
    /// A readable copy of `options.terrain_costs`. Change both with `set_terrain_cost`.
    std::map<int, double> terrain_costs = {};

    UnitSpec& set_terrain_cost(int terrain, double cost);
};

/// A map of the given type on a copy of `grid`. Hex maps have odd rows, wrapped maps wrap along x, and a layered map
/// has one floor.
MapSpec make_map_spec(const gridwend::Grid& grid, MapType type = MapType::square);

/// A map with random terrain, layout and wrap, and with sides up to `max_side` (+1 where a hex period must be even).
/// A layered one has floors of mixed types, one-way portals and stairs.
MapSpec make_random_map_spec(Random& random, MapType type, int max_side);

/// Random `moves`, `diagonal_cost`, `unit_size`, `terrain_costs` and step rule that are valid on `map`. The rule refers
/// to nothing, and has one-way steps, forbidden cells and extra costs.
UnitSpec make_random_unit_spec(Random& random, const MapSpec& map);

/// A uniformly random cell of a random floor.
Node pick_node(const MapSpec& map, Random& random);

/// Sets one random cell, or fills one random rectangle.
void apply_random_edit(MapSpec& map, Random& random);

const char* to_string(MapType type);
std::string to_string(Node node);

/// The layouts, rows and portals, for failure messages.
std::string to_string(const MapSpec& map);

}  // namespace support
