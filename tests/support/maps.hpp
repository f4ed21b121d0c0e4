// Seeded maps for tests and benchmarks. A seed gives the same map on every platform.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include <gridwend/grid.hpp>
#include <gridwend/options.hpp>

namespace support {

/// SplitMix64. The standard distributions differ between libraries, so none is used.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// For fuzzers: each choice consumes one of `bytes`, so that a mutated byte changes one choice.
    explicit Random(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    bool has_bytes() const { return !bytes_.empty(); }

    std::uint64_t next_uint64() {
        if (has_bytes()) {
            const std::uint64_t byte = bytes_.front();
            bytes_ = bytes_.subspan(1);
            return byte * 0x0101010101010101;
        }
        state_ += 0x9E3779B97F4A7C15;
        std::uint64_t bits = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

    /// From 0 to n - 1, for n of 1 or more.
    int next_int(int n) { return static_cast<int>(((next_uint64() >> 32) * static_cast<std::uint64_t>(n)) >> 32); }

    bool next_bool(double probability) {
        constexpr int steps = 1 << 20;  // A power of two keeps the product exact on every CPU.
        return next_int(steps) < static_cast<int>(probability * steps);
    }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[next_int(static_cast<int>(choices.size()))];
    }

private:
    std::uint64_t state_ = 0;
    std::span<const std::uint8_t> bytes_;
};

inline constexpr std::array<gridwend::Moves, 4> all_moves = {
    gridwend::Moves::four, gridwend::Moves::eight, gridwend::Moves::eight_cut_corners, gridwend::Moves::eight_squeeze};

inline constexpr std::array<gridwend::Engine, 3> live_engines = {gridwend::Engine::automatic, gridwend::Engine::astar,
                                                                 gridwend::Engine::jump};

enum class MapKind {
    open,            ///< No walls.
    rooms,           ///< Square rooms with doors.
    caves,           ///< Rounded caverns, some of them sealed.
    maze,            ///< Corridors one cell wide, without loops.
    noise,           ///< A fifth of the cells are walls.
    weighted,        ///< Patches of terrain from 1 to 9, and a few walls.
    mud,             ///< Caves with more expensive patches on 1% of the cells.
    diagonal_walls,  ///< Diagonal walls with gaps.
    checkerboard,    ///< A pillar on every second cell of every second row.
};

inline constexpr std::array<MapKind, 9> all_map_kinds = {MapKind::open, MapKind::rooms,          MapKind::caves,
                                                         MapKind::maze, MapKind::noise,          MapKind::weighted,
                                                         MapKind::mud,  MapKind::diagonal_walls, MapKind::checkerboard};

const char* to_string(MapKind kind);

/// A uniformly random cell of a grid that is not empty.
gridwend::Cell pick_cell(const gridwend::Grid& grid, Random& random);

/// A random cell that is not a wall; (0, 0) if there is none.
gridwend::Cell pick_open_cell(const gridwend::Grid& grid, Random& random);

MapKind pick_map_kind(Random& random);

/// A map of any size from 1x1, with at least one open cell.
gridwend::Grid make_map(MapKind kind, int width, int height, std::uint64_t seed);

/// A map of a random kind, whose width and height are from 1 to `max_side`.
gridwend::Grid make_random_map(Random& random, int max_side);

/// A grid from rows that slashes separate: '#' is a wall, a digit is terrain, and any other character is terrain 1.
gridwend::Grid parse_grid(std::string_view rows);

/// A 5x3 grid whose one path from (0, 0) to (0, 2) costs 10.
inline gridwend::Grid make_hairpin_grid() { return parse_grid("...../####./....."); }

/// The first cell of `rows` that holds `symbol`, such as 'S' or 'G'.
gridwend::Cell find_symbol(std::string_view rows, char symbol);

/// Builds a square ring of walls `radius` cells from `centre`, with open cells inside.
void build_enclosure(gridwend::Grid& grid, gridwend::Cell centre, int radius = 1);

}  // namespace support
