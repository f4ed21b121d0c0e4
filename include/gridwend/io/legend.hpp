// Maps the characters of an ASCII map to terrain.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "../grid.hpp"

namespace gridwend {

/// The meaning of each character of a map. A character that is not in the legend is an error, never a guess.
class Legend {
public:
    /// A legend with no characters.
    Legend() = default;

    /// `#` is a wall; `.` and a space are floor; `1` to `9` are terrain; `S` and `G` mark a start and a goal.
    static Legend standard() {
        Legend legend;
        legend.set('#', wall).set(". ", 1).set_start('S').set_goal('G');
        for (int terrain = 1; terrain <= 9; ++terrain) legend.set(static_cast<char>('0' + terrain), terrain);
        return legend;
    }

    /// `.`, `G` and swamp `S` cost 1; `@`, `O`, trees `T` and water `W` are walls. Letters may be lower case.
    static Legend moving_ai() { return Legend().set(".GSgs", 1).set("@OTWotw", wall); }

    /// Gives a character a terrain, replacing its previous entry.
    Legend& set(char symbol, Terrain terrain) {
        entries_[to_index(symbol)] = {++set_count_, terrain.value()};
        if (start_ == symbol) start_.reset();
        if (goal_ == symbol) goal_.reset();
        return *this;
    }

    /// Gives each of the characters the terrain.
    Legend& set(std::string_view symbols, Terrain terrain) {
        for (const char symbol : symbols) set(symbol, terrain);
        return *this;
    }

    /// Makes this the character that marks the start, on the given terrain.
    Legend& set_start(char symbol, Terrain terrain = 1) {
        set(symbol, terrain).start_ = symbol;
        return *this;
    }

    /// Makes this the character that marks the goal, on the given terrain.
    Legend& set_goal(char symbol, Terrain terrain = 1) {
        set(symbol, terrain).goal_ = symbol;
        return *this;
    }

    /// Whether the character is in the legend.
    bool contains(char symbol) const { return entries_[to_index(symbol)].order != 0; }
    /// The character's terrain; `wall` if it is not in the legend.
    int terrain(char symbol) const { return entries_[to_index(symbol)].terrain; }
    /// The character that marks the start, if any.
    std::optional<char> start() const { return start_; }
    /// The character that marks the goal, if any.
    std::optional<char> goal() const { return goal_; }

    /// The character that draws each terrain: the first that was set for it and is not a marker, or else `?`.
    std::array<char, 256> symbols() const {
        std::array<char, 256> result{};
        std::array<std::uint32_t, 256> order{};
        result.fill('?');
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const Entry entry = entries_[i];
            const auto symbol = static_cast<char>(i);
            if (entry.order == 0 || start_ == symbol || goal_ == symbol) continue;
            if (order[entry.terrain] != 0 && order[entry.terrain] < entry.order) continue;
            order[entry.terrain] = entry.order;
            result[entry.terrain] = symbol;
        }
        return result;
    }

private:
    struct Entry {
        std::uint32_t order = 0;  // Insertion order, from 1; 0 if unset.
        std::uint8_t terrain = wall;
    };

    static std::size_t to_index(char symbol) { return static_cast<unsigned char>(symbol); }

    std::array<Entry, 256> entries_{};
    std::uint32_t set_count_ = 0;
    std::optional<char> start_;
    std::optional<char> goal_;
};

}  // namespace gridwend
