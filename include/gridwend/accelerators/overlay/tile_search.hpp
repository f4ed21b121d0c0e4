// Shortest paths within one tile, by vectorized Bellman-Ford sweeps, which beat a priority queue at this size.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lanes.hpp"
#include "tile_graph.hpp"

namespace gridwend::detail::overlay {

enum class SearchDirection : std::uint8_t { forward, backward };

/// One value for each cell of a tile, with margins so that any cell's neighbours can be read.
template <class T>
struct TileArray {
    static constexpr std::size_t margin = 2 * lane_count;

    T values[margin + padded_cell_count + margin];

    GRIDWEND_INLINE T* data() { return values + margin; }
    GRIDWEND_INLINE const T* data() const { return values + margin; }
    GRIDWEND_INLINE T& operator[](std::size_t cell) { return data()[cell]; }
    GRIDWEND_INLINE const T& operator[](std::size_t cell) const { return data()[cell]; }
    GRIDWEND_INLINE void fill(const T& value) {
        for (T& item : values) item = value;
    }
};

/// For each direction and cell, the weight of the step from that neighbour (forward) or to it (backward).
template <WeightType Weight>
struct StepPlanes {
    alignas(32) Weight weights[8][padded_cell_count];

    template <InstructionSet Set>
    GRIDWEND_INLINE void assign(const TileGraph<Weight>& graph, SearchDirection search_direction) {
        using Block = Lanes<Weight, Set>;
        TileArray<Weight> straight{};
        TileArray<Weight> diagonal{};
        for (std::size_t cell = 0; cell < tile_cell_count; ++cell) {
            const StepWeights<Weight> entry = graph.get_step_weights(cell);
            straight[cell] = entry.straight;
            diagonal[cell] = entry.diagonal;
        }
        const int distance = search_direction == SearchDirection::backward ? 1 : 0;
        for (std::size_t first = 0; first < padded_cell_count; first += lane_count) {
            const Block masks = Block::load(graph.cells[0].step_masks + first);
            GRIDWEND_UNROLL
            for (unsigned direction = 0; direction < 8; ++direction) {
                const Weight* entered = (is_diagonal(direction) ? diagonal : straight).data() + first;
                const Block is_legal = masks & Block::broadcast(Weight{1} << direction);
                select_less(Block::broadcast(0), is_legal, Block::load(entered + distance * local_offsets[direction]),
                            Block::broadcast(infinite_weight<Weight>))
                    .store(weights[direction] + first);
            }
        }
    }
};

/// The lanes are consecutive cells.
template <InstructionSet Set, WeightType Weight>
GRIDWEND_INLINE void sweep_tile(const TileGraph<Weight>& graph, SearchDirection search_direction,
                                TileArray<Weight>& distances) {
    using Block = Lanes<Weight, Set>;
    constexpr std::uint32_t all_blocks = (1U << (padded_cell_count / lane_count)) - 1;
    StepPlanes<Weight> planes;
    planes.template assign<Set>(graph, search_direction);

    std::uint32_t changed_blocks = 0;
    for (std::size_t first = 0; first < padded_cell_count; first += lane_count) {
        const bool has_source = get_less_bits(Block::load(&distances[first]), Block::broadcast(1)) != 0;
        changed_blocks |= static_cast<std::uint32_t>(has_source) << (first / lane_count);
    }
    while (changed_blocks != 0) {
        std::uint32_t blocks = changed_blocks | changed_blocks << 1 | changed_blocks >> 1;
        blocks = (blocks | blocks << 1 | blocks >> 1) & all_blocks;
        changed_blocks = 0;
        // Interleaved, because a load that overlaps a recent store stalls.
        for (const std::uint32_t phase : {0x11111111U, 0x22222222U, 0x44444444U, 0x88888888U}) {
            for (std::uint32_t remaining = blocks & phase; remaining != 0; remaining &= remaining - 1) {
                const unsigned block = find_lowest_bit(remaining);
                Weight* values = &distances[block * lane_count];
                const Block previous = Block::load(values);
                Block best = previous;
                GRIDWEND_UNROLL
                for (unsigned direction = 0; direction < 8; ++direction) {
                    best = select_min(best, Block::load(values + local_offsets[direction]) +
                                                Block::load(planes.weights[direction] + block * lane_count));
                }
                best.store(values);
                changed_blocks |= static_cast<std::uint32_t>(get_less_bits(best, previous) != 0) << block;
            }
        }
    }
}

/// Given 0 at some cells and `infinite_weight` elsewhere, computes each cell's distance from the nearest of them
/// (forward) or to it (backward).
template <WeightType Weight>
void compute_tile_distances(const TileGraph<Weight>& graph, SearchDirection search_direction,
                            InstructionSet instruction_set, TileArray<Weight>& distances) {
    run_kernel(instruction_set, [&]<InstructionSet Set>()
                                    GRIDWEND_INLINE_LAMBDA { sweep_tile<Set>(graph, search_direction, distances); });
}

/// The next cell on a shortest path from `cell` to a cell of distance 0, after `compute_tile_distances`.
template <WeightType Weight>
LocalCell find_parent_cell(const TileGraph<Weight>& graph, SearchDirection search_direction,
                           const TileArray<Weight>& distances, LocalCell cell) {
    LocalCell parent = cell;
    for (unsigned steps = graph.cells[0].step_masks[cell]; steps != 0; steps &= steps - 1) {
        const unsigned direction = find_lowest_bit(steps);
        const LocalCell neighbour = offset_local_cell(cell, direction);
        const LocalCell entered = search_direction == SearchDirection::forward ? cell : neighbour;
        const Weight distance = distances[neighbour] + graph.get_step_weights(entered).get_weight(direction);
        parent = distance == distances[cell] ? neighbour : parent;
    }
    GRIDWEND_ASSERT(parent != cell);
    return parent;
}

/// A shortest-path tree of a tile: the direction from each cell to its parent, in four bits.
struct ParentTable {
    static constexpr std::size_t cells_per_word = 8;
    static constexpr std::size_t word_count = (tile_cell_count + cells_per_word - 1) / cells_per_word;

    std::uint32_t words[word_count];

    GRIDWEND_INLINE unsigned get_direction(std::size_t cell) const {
        return words[cell / cells_per_word] >> (cell % cells_per_word * 4) & 7U;
    }
};

/// Sixteen forward searches of one tile at once, one in each lane.
template <WeightType Weight>
class MultiSourceSearch {
public:
    template <InstructionSet Set>
    GRIDWEND_INLINE void set_graph(const TileGraph<Weight>& graph) {
        planes_.template assign<Set>(graph, SearchDirection::forward);
        std::uint16_t count = 0;
        for (LocalCell cell = 0, row = 0; row < tile_side; ++row) {
            row_starts_[row] = count;
            for (int x = 0; x < tile_side; ++x, ++cell) {
                connected_cells_[count] = cell;
                count = static_cast<std::uint16_t>(count + (graph.cells[0].step_masks[cell] != 0 ? 1 : 0));
            }
        }
        row_starts_[tile_side] = count;
    }

    template <InstructionSet Set>
    GRIDWEND_INLINE void clear_sources() {
        for (Distances& cell : distances_.values)
            Lanes<Weight, Set>::broadcast(infinite_weight<Weight>).store(cell.lanes);
        source_rows_ = 0;
    }

    void add_source(std::size_t lane, LocalCell cell) {
        distances_[cell].lanes[lane] = 0;
        source_rows_ |= 1U << (cell / tile_side);
    }

    /// Alternates raster scans down and up, over the rows that may still change.
    template <InstructionSet Set>
    GRIDWEND_INLINE void run() {
        unsigned down_rows = source_rows_ | source_rows_ << 1;
        unsigned up_rows = source_rows_ | source_rows_ >> 1;
        while ((down_rows | up_rows) != 0) {
            for (unsigned row = 0; row < tile_side; ++row) {
                if ((down_rows >> row & 1U) == 0 || !scan_row<Set, west, north_west, north, north_east>(row)) continue;
                down_rows |= 2U << row;
                up_rows |= 3U << row >> 1;
            }
            down_rows = 0;
            for (unsigned row = tile_side; row-- > 0;) {
                if ((up_rows >> row & 1U) == 0 || !scan_row<Set, east, south_east, south, south_west>(row)) continue;
                up_rows |= 1U << row >> 1;
                down_rows |= 3U << row;
            }
            up_rows = 0;
        }
    }

    /// The distance to `cell`, for each lane.
    const Weight* get_distances(LocalCell cell) const { return distances_[cell].lanes; }

    /// Writes the trees of the first `table_count` lanes.
    template <InstructionSet Set>
    GRIDWEND_INLINE void write_parent_tables(ParentTable* tables, std::size_t table_count) const {
        using Block = Lanes<Weight, Set>;
        for (std::size_t word = 0; word < ParentTable::word_count; ++word) {
            Block packed = Block::broadcast(0);
            for (std::size_t i = ParentTable::cells_per_word; i-- > 0;) {
                const std::size_t cell = word * ParentTable::cells_per_word + i;
                const Block distance = Block::load(distances_[cell].lanes);
                Block parent = Block::broadcast(0);
                GRIDWEND_UNROLL
                for (unsigned direction = 1; direction < 8; ++direction) {
                    parent = select_less(distance, get_distance_via<Set>(cell, direction), parent,
                                         Block::broadcast(static_cast<Weight>(direction)));
                }
                packed = packed << 4 | parent;
            }
            Weight words[lane_count];
            packed.store(words);
            for (std::size_t lane = 0; lane < table_count; ++lane) {
                tables[lane].words[word] = static_cast<std::uint32_t>(words[lane]);
            }
        }
    }

private:
    struct alignas(32) Distances {
        Weight lanes[lane_count];
    };

    template <InstructionSet Set>
    GRIDWEND_INLINE Lanes<Weight, Set> get_distance_via(std::size_t cell, unsigned direction) const {
        using Block = Lanes<Weight, Set>;
        return Block::load((&distances_[cell])[local_offsets[direction]].lanes) +
               Block::broadcast(planes_.weights[direction][cell]);
    }

    /// Relaxes the steps from the four neighbours that the scan has already passed. Returns true if any improved.
    template <InstructionSet Set, Direction Previous, Direction... Directions>
    GRIDWEND_INLINE bool scan_row(unsigned row) {
        using Block = Lanes<Weight, Set>;
        Block differences = Block::broadcast(0);
        // The last cell's distances stay in registers. If that cell is not adjacent, the step's weight is infinite.
        Block last = Block::broadcast(infinite_weight<Weight>);
        const std::size_t first = row_starts_[row];
        const std::size_t count = row_starts_[row + 1] - first;
        for (std::size_t i = 0; i < count; ++i) {
            const LocalCell cell = connected_cells_[first + (Previous == west ? i : count - 1 - i)];
            const Block old_distances = Block::load(distances_[cell].lanes);
            Block best = old_distances;
            ((best = select_min(best, get_distance_via<Set>(cell, Directions))), ...);
            last = select_min(best, last + Block::broadcast(planes_.weights[Previous][cell]));
            last.store(distances_[cell].lanes);
            differences = differences | (last - old_distances);
        }
        return get_less_bits(differences, Block::broadcast(0)) != 0;
    }

    TileArray<Distances> distances_;
    StepPlanes<Weight> planes_;
    /// The cells that have a step, in row-major order, and the index of each row's first.
    LocalCell connected_cells_[tile_cell_count];
    std::uint16_t row_starts_[tile_side + 1];
    unsigned source_rows_ = 0;
};

}  // namespace gridwend::detail::overlay
