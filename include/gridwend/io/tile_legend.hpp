// Maps numbered or named tiles to terrain, for the CSV, Tiled and LDtk readers.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "../grid.hpp"

namespace gridwend {

/// How a file numbers its tiles.
enum class TileIds : std::uint8_t {
    plain,         ///< As written, with 0 for empty: LDtk's IntGrid, a spreadsheet, an array.
    tiled_export,  ///< Tiled's "Export As CSV": -1 is empty, 0 is a tile, and a flipped tile may be negative.
    tmx,           ///< Inside Tiled's own files: 0 is empty, and ids are global, so the first tile is 1.
};

/// Tiled's id for a tile, without the four top bits that flip and rotate it.
constexpr std::uint32_t without_tiled_flags(std::uint32_t id) { return id & 0x0FFFFFFFU; }

namespace detail::io {
struct LegendRules;
}

/// The terrain of each tile. A tile that is not in the legend is an error, never a guess.
class TileLegend {
public:
    /// A legend with no tiles.
    explicit TileLegend(TileIds ids = TileIds::plain) : ids_(ids) {}

    /// The empty tile is floor, and every other number is a wall: a collision layer, or an array where 1 blocks.
    static TileLegend empty_is_floor(TileIds ids = TileIds::plain) {
        return TileLegend(ids).set_empty(1).set_others(wall);
    }

    /// The empty tile is a wall, and every other number is floor: a ground layer, or an array where 0 blocks.
    static TileLegend empty_is_wall(TileIds ids = TileIds::plain) {
        return TileLegend(ids).set_empty(wall).set_others(1);
    }

    /// Each number is its own terrain: 0 is a wall, and 1 to 255 are costs.
    static TileLegend costs(TileIds ids = TileIds::plain) {
        TileLegend legend(ids);
        for (int terrain = 0; terrain <= 255; ++terrain) legend.set(terrain, terrain);
        return legend;
    }

    /// Gives a tile a terrain. Tiled's flip flags are ignored.
    TileLegend& set(std::int64_t id, Terrain terrain) {
        numbered_[id_of(id).value_or(id)] = terrain.value();
        return *this;
    }

    /// Gives each of the tiles the terrain.
    TileLegend& set(std::initializer_list<std::int64_t> ids, Terrain terrain) {
        for (const std::int64_t id : ids) set(id, terrain);
        return *this;
    }

    /// Gives a terrain to a name: a CSV field, a Tiled class or object name, or an LDtk value or value group.
    /// The name "" is a spreadsheet's blank cell.
    TileLegend& set_named(std::string_view name, Terrain terrain) {
        named_[std::string(name)] = terrain.value();
        return *this;
    }

    /// Gives a terrain to Tiled tiles and objects whose custom property `name` has `value`, such as "true" or "3".
    /// If several calls match, the first applies.
    TileLegend& set_property(std::string_view name, std::string_view value, Terrain terrain) {
        property_rules_.push_back({std::string(name), std::string(value), terrain.value()});
        return *this;
    }

    /// Takes the terrain of Tiled tiles and objects from their custom property `name`, an integer from 0 to 255.
    TileLegend& set_terrain_property(std::string_view name) {
        property_rules_.push_back({std::string(name), std::nullopt, wall});
        return *this;
    }

    /// Gives a terrain to tiles that have a shape in Tiled's collision editor.
    TileLegend& set_colliders(Terrain terrain) {
        collider_terrain_ = terrain.value();
        return *this;
    }

    /// Gives a terrain to cells with no tile: -1 in Tiled's export, and 0 elsewhere.
    TileLegend& set_empty(Terrain terrain) { return set(ids_ == TileIds::tiled_export ? -1 : 0, terrain); }

    /// Gives a terrain to every number that has none. A CSV name is not covered, so a typo is an error.
    TileLegend& set_others(Terrain terrain) {
        others_ = terrain.value();
        return *this;
    }

    /// How the file numbers its tiles.
    TileIds ids() const { return ids_; }

    /// The tile that a number in the file stands for; empty if such a file cannot hold the number.
    std::optional<std::int64_t> id_of(std::int64_t number) const {
        if (ids_ == TileIds::plain || (ids_ == TileIds::tiled_export && number == -1)) return number;
        const std::int64_t min_number = ids_ == TileIds::tmx ? 0 : INT32_MIN;
        if (number < min_number || number > std::int64_t{UINT32_MAX}) return std::nullopt;
        return without_tiled_flags(static_cast<std::uint32_t>(number));
    }

    /// The terrain of a number as the file prints it, if it has one.
    std::optional<std::uint8_t> terrain(std::int64_t number) const {
        const std::optional<std::int64_t> id = id_of(number);
        if (!id) return std::nullopt;
        const auto found = numbered_.find(*id);
        return found != numbered_.end() ? found->second : others_;
    }

    /// The terrain of a name, if it has one.
    std::optional<std::uint8_t> terrain_named(std::string_view name) const {
        const auto found = named_.find(name);
        if (found == named_.end()) return std::nullopt;
        return found->second;
    }

private:
    friend struct detail::io::LegendRules;

    struct PropertyRule {
        std::string name;
        std::optional<std::string> value;  // Empty if the property's value is the terrain.
        std::uint8_t terrain;
    };

    TileIds ids_;
    std::unordered_map<std::int64_t, std::uint8_t> numbered_;
    std::map<std::string, std::uint8_t, std::less<>> named_;
    std::vector<PropertyRule> property_rules_;
    std::optional<std::uint8_t> collider_terrain_;
    std::optional<std::uint8_t> others_;
};

/// The readers' access to each kind of rule, which they apply in order of precedence.
struct detail::io::LegendRules {
    const TileLegend& legend;

    /// The terrain that `set` gave to `id`, ignoring `set_others`.
    std::optional<std::uint8_t> find_by_id(std::int64_t id) const {
        const auto found = legend.numbered_.find(id);
        return found != legend.numbered_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// Like `terrain_named`, but an unnamed tile does not match the blank cell.
    std::optional<std::uint8_t> find_by_name(std::string_view name) const {
        return name.empty() ? std::nullopt : legend.terrain_named(name);
    }

    const auto& get_property_rules() const { return legend.property_rules_; }
    std::optional<std::uint8_t> get_collider_terrain() const { return legend.collider_terrain_; }
    std::optional<std::uint8_t> get_default_terrain() const { return legend.others_; }

    /// Whether a tile's terrain can depend on its tileset entry.
    bool needs_tileset() const {
        return legend.named_.size() > legend.named_.count("") || !legend.property_rules_.empty() ||
               legend.collider_terrain_;
    }
};

}  // namespace gridwend
