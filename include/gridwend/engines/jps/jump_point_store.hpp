// The memory of one jump point search, and what can be read from it afterwards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../../core/hashed_node_store.hpp"
#include "../../spaces/remote_zones.hpp"
#include "../path_expansion.hpp"
#include "primary_scan.hpp"

namespace gridwend::detail {

template <Topology T>
class JumpPointStore {
public:
    /// A PackedCell has no bits for the floor.
    using Nodes = HashedNodeStore<std::conditional_t<T::is_layered, Cell, PackedCell>>;

    explicit JumpPointStore(std::pmr::memory_resource* memory) : nodes_(memory), ancestors_(memory), tiles_(memory) {}

    void clear() {
        nodes_.clear();
        tiled_count_ = 0;
    }

    Nodes& get_nodes() { return nodes_; }

    /// Lists every cell from a start to the node `index`.
    GRIDWEND_NOINLINE void write_path(const T& topology, NodeIndex index, Buffer<Cell>& cells) {
        ancestors_.clear();
        std::size_t max_step_count = 0;
        Cell from = nodes_.get_node(index);
        for (NodeIndex parent = 0; (parent = nodes_.get_parent(index)) != no_node; index = parent) {
            ancestors_.push_back(index);
            const Cell to = std::exchange(from, nodes_.get_node(parent));
            max_step_count += is_remote(index, from, to)
                                  ? 1
                                  : static_cast<std::size_t>(abs_value(to.x - from.x) + abs_value(to.y - from.y));
        }
        const Moves moves = topology.get_floor(from).get_model().get_moves();
        RunWriter writer(cells, from, max_step_count);
        for (const NodeIndex* ancestor = ancestors_.end(); ancestor != ancestors_.begin();) {
            index = *--ancestor;
            const Cell to = nodes_.get_node(index);
            if (is_remote(index, from, to)) {
                writer.write(to);
            } else {
                const CanonicalSegment segment = make_canonical_segment(moves, from, to);
                writer.write(segment.primary, segment.secondary);
            }
            from = to;
        }
        writer.finish();
    }

    /// Whether a scan may depend on a cell of `box`, which is on one floor. A secondary scan can come from as far away
    /// as the nearest wall in line with the box, or with a dead end that the box touches.
    bool has_read(const T& topology, Box box) {
        if (tiled_count_ == 0) tiles_.clear();
        for (; tiled_count_ < nodes_.get_index_count(); ++tiled_count_) {
            const Cell cell = nodes_.get_node(tiled_count_);
            tiles_.add({cell.x >> tile_shift, cell.y >> tile_shift}, true);
        }
        const auto& floor = topology.get_floor(box.low);
        constexpr int reach = max_value(DeadEndFinder::max_depth, DeadEndFinder::max_width);
        const auto [low, high] =
            Box{topology.to_floor_cell(box.low), topology.to_floor_cell(box.high)}.dilate(reach, reach);
        const Box local{{max_value(low.x, 0), max_value(low.y, 0)},
                        {min_value(high.x, floor.get_extent().x - 1), min_value(high.y, floor.get_extent().y - 1)}};
        const int offset = get_floor_offset(topology, box.low);
        box = {{local.low.x, local.low.y + offset}, {local.high.x, local.high.y + offset}};
        const auto measure = [&](unsigned straight) {
            return measure_open_run(floor.get_model().get_storage(), local, straight);
        };
        return has_node_near({{box.low.x - measure(west), box.low.y}, {box.high.x + measure(east), box.high.y}}) ||
               has_node_near({{box.low.x, box.low.y - measure(north)}, {box.high.x, box.high.y + measure(south)}});
    }

    std::size_t bytes_used() const { return nodes_.bytes_used() + ancestors_.bytes_used() + tiles_.bytes_used(); }

private:
    static constexpr int tile_shift = 4;

    /// Whether the edge into `index` is a portal, or moves against its direction, as only a step across a seam does.
    GRIDWEND_INLINE bool is_remote(NodeIndex index, Cell from, Cell to) const {
        if constexpr (T::is_square) return false;
        const unsigned d = to_incoming_direction(nodes_.get_edge_label(index));
        return d == no_direction || (to.x - from.x) * direction_x[d] < 0 || (to.y - from.y) * direction_y[d] < 0;
    }

    /// The longest run of open cells that leaves `box` in the direction `straight`.
    static int measure_open_run(const GridStorage& storage, const Box& box, unsigned straight) {
        const bool is_horizontal = direction_y[straight] == 0;
        const Cell corner{straight == east ? box.high.x : box.low.x, straight == south ? box.high.y : box.low.y};
        std::size_t longest = 0;
        for (int i = 0; i <= (is_horizontal ? box.high.y - box.low.y : box.high.x - box.low.x); ++i) {
            const Cell edge = offset_cell(corner, is_horizontal ? south : east, i);
            const std::size_t entry = storage.get_layout().get_position(straight, edge.x, edge.y) + 1;
            std::size_t length = 0;
            std::uint64_t walls = 0;
            while ((walls = ~storage.get_jump_points().get_open_window(entry + length)) == 0) length += 64;
            longest = max_value(longest, length + find_lowest_bit(walls));
        }
        return static_cast<int>(longest);
    }

    /// Whether a primary scan from some node could enter `box`.
    bool has_node_near(const Box& box) const {
        const auto [low, high] = box.dilate(max_primary_steps + 1, max_primary_steps + 1);
        for (int y = low.y >> tile_shift; y <= high.y >> tile_shift; ++y) {
            for (int x = low.x >> tile_shift; x <= high.x >> tile_shift; ++x) {
                if (tiles_.find({x, y}) != tiles_.absent) return true;
            }
        }
        return false;
    }

    Nodes nodes_;
    Buffer<NodeIndex> ancestors_;
    KeyIndex<Cell, bool> tiles_;  // Those that hold one of the first `tiled_count_` nodes.
    NodeIndex tiled_count_ = 0;
};

}  // namespace gridwend::detail
