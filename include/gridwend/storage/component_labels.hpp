// Numbers the connected components of one or more bitmaps, a tile at a time, so that an edit relabels little.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../support/buffer.hpp"
#include "tile_labels.hpp"

namespace gridwend::detail {

/// Each tile numbers its local components, and lists the boundary edges that join them to those of the tiles to its
/// east and south. A union-find over the boundary edges then gives the components.
class ComponentLabels {
public:
    static constexpr std::uint32_t no_component = ~std::uint32_t{0};
    static constexpr int tile_size = TileLabels::tile_size;

    struct Shape {
        int width;
        int height;
        bool wraps_x;
        bool wraps_y;
        DiagonalAdjacency adjacency;
    };

    explicit ComponentLabels(std::pmr::memory_resource* memory)
        : floors_(memory), tiles_(memory), edges_(memory), states_(memory), components_(memory), sizes_(memory) {}

    void clear() {
        floors_.clear();
        states_.clear();
        tiles_.clear();
        edges_.clear();
        has_stale_tile_ = true;
    }

    /// Adds a bitmap with no open cell.
    void add_floor(const Shape& shape) {
        const Floor floor{shape, states_.size(), to_tile(shape.width + tile_size - 1),
                          to_tile(shape.height + tile_size - 1)};
        const std::size_t tile_count = floor.first_tile + std::size_t{floor.column_count} * floor.row_count;
        tiles_.resize(tile_count);
        edges_.resize(tile_count * max_edges_per_tile);
        states_.resize(tile_count);
        for (std::size_t tile = floor.first_tile; tile < tile_count; ++tile) {
            states_[tile] = {0, 0, 0, 0, true, true};
            std::memset(tiles_[tile].rows, 0, sizeof tiles_[tile].rows);
        }
        floors_.push_back(floor);
        has_stale_tile_ = true;
    }

    int get_floor_count() const { return static_cast<int>(floors_.size()); }

    /// Replaces rows `top` to `bottom` of the tiles that overlap columns `left` to `right`, all on the floor, with
    /// `get_row(x, y, old_bits)`: the 64 cells from (x, y). `relabel` comes next.
    template <std::invocable<int, int, std::uint64_t> GetRow>
    void write_rows(int floor_index, int left, int top, int right, int bottom, const GetRow& get_row) {
        const Floor& floor = floors_[static_cast<std::size_t>(floor_index)];
        for (int first = top; first <= bottom; first = (first | (tile_size - 1)) + 1) {
            for (int x = left & -tile_size; x <= right; x += tile_size) {
                std::uint64_t* const rows = tiles_[floor.get_tile(x, first)].rows;
                const std::uint64_t on_floor = make_bit_range(0, floor.width - 1 - x);
                std::uint64_t changes = 0;
                for (int y = first, last = min_value(bottom, first | (tile_size - 1)); y <= last; ++y) {
                    std::uint64_t& row = rows[to_offset(y)];
                    const std::uint64_t bits = get_row(x, y, row) & on_floor;
                    changes |= std::exchange(row, bits) ^ bits;
                }
                if (changes != 0) mark_stale(floor, x, first);
            }
        }
    }

    GRIDWEND_NOINLINE void relabel() {
        if (!has_stale_tile_) return;
        for_each_tile([&](const Floor& floor, std::size_t tile, int left, int top) {
            if (!std::exchange(states_[tile].has_stale_labels, false)) return;
            states_[tile].component_count = tiles_[tile].label_runs(
                min_value(tile_size, floor.width - left), min_value(tile_size, floor.height - top), floor.adjacency);
            states_[tile].first_size = states_[tile].component_count != 0 ? tiles_[tile].component_sizes[0] : 0;
        });
        for_each_tile([&](const Floor& floor, std::size_t tile, int left, int top) {
            if (std::exchange(states_[tile].has_stale_edges, false)) find_boundary_edges(floor, left, top);
        });
        unite_local_components();
        has_stale_tile_ = false;
    }

    /// Any coordinates are valid. Components are numbered from 0.
    GRIDWEND_INLINE std::uint32_t get_component(int floor_index, int x, int y) const {
        if (static_cast<unsigned>(floor_index) >= floors_.size()) return no_component;
        const Floor& floor = floors_[static_cast<unsigned>(floor_index)];
        if (!is_open(floor, x, y)) return no_component;
        return components_[states_[floor.get_tile(x, y)].first_component + get_local_component(floor, x, y)];
    }

    /// The number of components on the floors before `floor_index`, as of the last `relabel`.
    std::size_t count_components_before(int floor_index) const {
        const auto index = static_cast<std::size_t>(floor_index);
        if (index == floors_.size() || floors_[index].first_tile == states_.size()) return sizes_.size();
        const std::uint32_t first = states_[floors_[index].first_tile].first_component;
        return first == components_.size() ? sizes_.size() : components_[first];
    }

    std::size_t get_component_count() const { return sizes_.size(); }
    std::size_t get_component_size(std::uint32_t component) const { return sizes_[component]; }

    /// Calls `visitor(floor_index, x, y)` for each cell of the components for which `is_selected` holds.
    template <std::predicate<std::uint32_t> IsSelected, std::invocable<int, int, int> Visitor>
    void for_each_cell(const IsSelected& is_selected, const Visitor& visitor) const {
        for_each_tile([&](const Floor& floor, std::size_t tile, int left, int top) {
            const std::uint32_t* components = components_.data() + states_[tile].first_component;
            bool has_selected = false;
            for (std::uint32_t i = 0; i < states_[tile].component_count && !has_selected; ++i)
                has_selected = is_selected(components[i]);
            for (int y = top; has_selected && y < top + tile_size; ++y) {
                for (std::uint64_t bits = tiles_[tile].rows[to_offset(y)]; bits != 0; bits &= bits - 1) {
                    const int x = left + static_cast<int>(find_lowest_bit(bits));
                    if (is_selected(components[get_local_component(floor, x, y)]))
                        visitor(static_cast<int>(&floor - floors_.data()), x, y);
                }
            }
        });
    }

    std::size_t bytes_used() const {
        return floors_.bytes_used() + tiles_.bytes_used() + edges_.bytes_used() + states_.bytes_used() +
               components_.bytes_used() + sizes_.bytes_used();
    }

private:
    // Two sides, each in three directions, and two corners.
    static constexpr std::size_t max_edges_per_tile = 6 * (tile_size / 2) + 2;

    GRIDWEND_INLINE static unsigned to_tile(int coordinate) { return static_cast<unsigned>(coordinate) / tile_size; }
    GRIDWEND_INLINE static unsigned to_offset(int coordinate) { return static_cast<unsigned>(coordinate) % tile_size; }

    struct Floor : Shape {
        std::size_t first_tile;
        unsigned column_count;  // Of tiles.
        unsigned row_count;

        GRIDWEND_INLINE bool contains(int x, int y) const {
            return static_cast<unsigned>(x) < static_cast<unsigned>(width) &&
                   static_cast<unsigned>(y) < static_cast<unsigned>(height);
        }
        GRIDWEND_INLINE std::size_t get_tile(int x, int y) const {
            return first_tile + to_tile(y) * column_count + to_tile(x);
        }

        // For a coordinate at most one cell off the floor.
        int wrap_x(int x) const { return !wraps_x ? x : x < 0 ? width - 1 : x == width ? 0 : x; }
        int wrap_y(int y) const { return !wraps_y ? y : y < 0 ? height - 1 : y == height ? 0 : y; }
    };

    struct BoundaryEdge {
        std::uint32_t other_tile;
        std::uint16_t local_component;
        std::uint16_t other_local_component;
    };

    struct TileState {
        std::uint32_t first_component;  // The number of local components in earlier tiles.
        std::uint32_t component_count;
        std::uint32_t first_size;  // That of local component 0, kept here because most tiles have no other.
        std::uint16_t edge_count;
        bool has_stale_labels;
        bool has_stale_edges;
    };

    template <std::invocable<const Floor&, std::size_t, int, int> Visitor>
    GRIDWEND_INLINE void for_each_tile(const Visitor& visitor) const {
        std::size_t tile = 0;
        for (const Floor& floor : floors_) {
            for (int top = 0; top < floor.height; top += tile_size) {
                for (int left = 0; left < floor.width; left += tile_size) visitor(floor, tile++, left, top);
            }
        }
    }

    GRIDWEND_INLINE bool is_open(const Floor& floor, int x, int y) const {
        return floor.contains(x, y) && (tiles_[floor.get_tile(x, y)].rows[to_offset(y)] >> to_offset(x) & 1U) != 0;
    }

    GRIDWEND_INLINE std::uint16_t get_local_component(const Floor& floor, int x, int y) const {
        const std::size_t tile = floor.get_tile(x, y);
        return states_[tile].component_count == 1 ? 0 : tiles_[tile].get_component(to_offset(x), to_offset(y));
    }

    void mark_stale(const Floor& floor, int x, int y) {
        has_stale_tile_ = true;
        if (std::exchange(states_[floor.get_tile(x, y)].has_stale_labels, true)) return;
        // These tiles list boundary edges to this one.
        const int columns[] = {floor.wrap_x((x & -tile_size) - 1), x,
                               floor.wrap_x(min_value((x | (tile_size - 1)) + 1, floor.width))};
        for (int i = 0; i < 5; ++i) {
            const int row = i < 3 ? floor.wrap_y((y & -tile_size) - 1) : y;
            if (floor.contains(columns[i % 3], row))
                states_[floor.get_tile(columns[i % 3], row)].has_stale_edges = true;
        }
    }

    GRIDWEND_NOINLINE void find_boundary_edges(const Floor& floor, int left, int top) {
        const std::size_t tile = floor.get_tile(left, top);
        const int right = min_value(left + tile_size, floor.width) - 1, next_x = floor.wrap_x(right + 1);
        const int bottom = min_value(top + tile_size, floor.height) - 1, next_y = floor.wrap_y(bottom + 1);
        BoundaryEdge* const edges = &edges_[tile * max_edges_per_tile];
        std::uint16_t count = 0;
        const auto add_edge = [&](int x, int y, int other_x, int other_y) {
            const BoundaryEdge edge{static_cast<std::uint32_t>(floor.get_tile(other_x, other_y)),
                                    get_local_component(floor, x, y), get_local_component(floor, other_x, other_y)};
            if (count == 0 || std::memcmp(&edge, &edges[count - 1], sizeof edge) != 0) edges[count++] = edge;
        };
        for (int shift = -1; shift <= 1; ++shift) {
            const auto get_edge_runs = [shift](std::uint64_t side, std::uint64_t facing, std::uint64_t diagonal_cells) {
                return get_run_starts(side &
                                      (shift == 0 ? facing : diagonal_cells & (shift < 0 ? facing << 1 : facing >> 1)));
            };
            const std::uint64_t east_cells =
                floor.adjacency.get_column_mask(right, shift < 0 ? north_east : south_east);
            const std::uint64_t south_cells = floor.adjacency.get_row_mask(bottom, shift < 0 ? south_west : south_east);
            if (shift != 0 && (east_cells | south_cells) == 0) continue;
            const std::uint64_t next_column =
                next_x < floor.width ? tiles_[floor.get_tile(next_x, top)].first_column : 0;
            for (auto runs = get_edge_runs(tiles_[tile].last_column, next_column, east_cells); runs != 0;
                 runs &= runs - 1) {
                const int y = top + static_cast<int>(find_lowest_bit(runs));
                add_edge(right, y, next_x, y + shift);
            }
            const std::uint64_t next_row = next_y < floor.height ? tiles_[floor.get_tile(left, next_y)].rows[0] : 0;
            for (auto runs = get_edge_runs(tiles_[tile].rows[to_offset(bottom)], next_row, south_cells); runs != 0;
                 runs &= runs - 1) {
                const int x = left + static_cast<int>(find_lowest_bit(runs));
                add_edge(x, bottom, x + shift, next_y);
            }
            const int corner = shift < 0 ? left : right;
            if (shift != 0 && (south_cells >> to_offset(corner) & 1U) != 0 && is_open(floor, corner, bottom) &&
                is_open(floor, floor.wrap_x(corner + shift), next_y))
                add_edge(corner, bottom, floor.wrap_x(corner + shift), next_y);
        }
        states_[tile].edge_count = count;
    }

    void unite_local_components() {
        std::uint32_t count = 0;
        for (TileState& state : states_) state.first_component = std::exchange(count, count + state.component_count);
        components_.resize(count);
        sizes_.reserve(components_.capacity());
        for (std::uint32_t i = 0; i < count; ++i) components_[i] = i;
        for (std::size_t tile = 0; tile < states_.size(); ++tile) {
            for (std::size_t i = 0; i < states_[tile].edge_count; ++i) {
                const BoundaryEdge& edge = edges_[tile * max_edges_per_tile + i];
                unite_sets(components_.data(), states_[tile].first_component + edge.local_component,
                           states_[edge.other_tile].first_component + edge.other_local_component);
            }
        }
        sizes_.fill_bytes(number_sets(components_.data(), count), 0);
        for (std::size_t tile = 0; tile < states_.size(); ++tile) {
            const TileState& state = states_[tile];
            for (std::uint32_t i = 0; i < state.component_count; ++i)
                sizes_[components_[state.first_component + i]] +=
                    i == 0 ? state.first_size : tiles_[tile].component_sizes[i];
        }
    }

    Buffer<Floor> floors_;
    Buffer<TileLabels> tiles_;
    Buffer<BoundaryEdge> edges_;
    Buffer<TileState> states_;
    Buffer<std::uint32_t> components_;  // For each local component.
    Buffer<std::uint32_t> sizes_;
    bool has_stale_tile_ = true;
};

}  // namespace gridwend::detail
