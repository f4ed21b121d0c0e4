// Each unit type's legal steps and their weights, read from the topology one tile at a time and kept up to date.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../options.hpp"
#include "crowd_map.hpp"
#include "node_layout.hpp"

namespace gridwend::detail::pibt {

using TypeIndex = std::uint16_t;

struct UnitType {
    Options options;
    Weight diagonal_length;
};

/// A seam or portal edge, stored at both of its ends.
struct ExtraEdge {
    NodeId node;
    NodeId other_node;
    Weight weight;
    bool is_incoming;

    friend bool operator==(const ExtraEdge&, const ExtraEdge&) = default;
};

template <class Map>
class CrowdGraph : public NodeLayout<Map> {
public:
    CrowdGraph(const Map& map, std::pmr::memory_resource* memory)
        : NodeLayout<Map>(map, memory),
          map_(map),
          types_(memory),
          records_(this->get_arrays()),
          edge_ranges_(this->get_arrays()),
          extra_edges_(memory),
          map_edges_(memory),
          tile_states_(this->get_arrays()),
          dirty_tiles_(this->get_arrays()),
          revisions_(memory) {
        for (int floor = 0; floor < this->get_floor_count(); ++floor)
            revisions_.push_back(get_revision(map_.get_grid(floor)));
        portal_count_ = map_.get_portals().size();
    }

    const Map& get_map() const { return map_; }
    std::size_t get_type_count() const { return types_.size(); }
    GRIDWEND_INLINE const UnitType& get_type(TypeIndex type) const { return types_[type]; }

    TypeIndex add_type(const Options& options) {
        const UnitType type{options, Map::get_diagonal_length(options)};
        const std::size_t count = types_.size() + 1;
        types_.reserve(count);
        records_.set_layer_count(count);
        edge_ranges_.set_layer_count(count);
        types_.push_reserved(type);
        max_unit_size_ = max_value(max_unit_size_, options.unit_size);
        return static_cast<TypeIndex>(count - 1);
    }

    /// Loads the node's tile if necessary, which adds the tiles of every position that is one step from it.
    GRIDWEND_INLINE NodeRecord get_record(TypeIndex type, NodeId node) {
        if (GRIDWEND_UNLIKELY(!get_records(type)[node].has_flag(NodeRecord::loaded))) load_tile(type, get_tile(node));
        return get_records(type)[node];
    }

    /// By node. Those of a tile that is not loaded are zero.
    GRIDWEND_INLINE const NodeRecord* get_records(TypeIndex type) const { return records_.data(type); }

    bool is_traversable(TypeIndex type, NodeId node) {
        return get_record(type, node).has_flag(NodeRecord::traversable);
    }

    /// The weight of a step in `direction` onto the node of `record`.
    GRIDWEND_INLINE Weight get_step_weight(TypeIndex type, NodeRecord record, unsigned direction) const {
        const bool is_long = is_diagonal(direction) && !record.has_flag(NodeRecord::hexagon);
        return is_long ? multiply_weights(record.weight, types_[type].diagonal_length) : record.weight;
    }

    /// Calls `visitor(other_node, weight)` for each seam or portal edge that leaves or enters `node`. Where the
    /// unit does not fit, these are its exits.
    template <class Visitor>
    GRIDWEND_NOINLINE void for_each_extra_edge(TypeIndex type, NodeId node, bool is_incoming, const Visitor& visitor) {
        if (!is_traversable(type, node)) {
            return map_.for_each_exit(types_[type].options, this->to_cell(node),
                                      [&](Cell exit) { visitor(this->to_node(exit), unit_weight); });
        }
        const EdgeRange range = edge_ranges_.data(type)[get_tile(node)];
        for (std::size_t i = range.first; i < range.first + range.count; ++i) {
            const ExtraEdge edge = extra_edges_[i];  // A copy: `visitor` may load a tile.
            if (edge.node == node && edge.is_incoming == is_incoming) visitor(edge.other_node, edge.weight);
        }
    }

    /// Calls `visitor(successor)` for each step from `node`.
    template <class Visitor>
    GRIDWEND_INLINE void for_each_successor(TypeIndex type, NodeId node, const Visitor& visitor) {
        const NodeRecord record = get_record(type, node);
        for (unsigned mask = record.direction_mask; mask != 0; mask &= mask - 1)
            visitor(this->get_neighbour(node, find_lowest_bit(mask)));
        if (GRIDWEND_UNLIKELY(record.has_flag(NodeRecord::has_extra_edges)))
            for_each_extra_edge(type, node, false, [&](NodeId successor, Weight) { visitor(successor); });
    }

    bool has_edge(TypeIndex type, NodeId from, NodeId to) {
        bool is_found = false;
        for_each_successor(type, from, [&](NodeId successor) { is_found = is_found || successor == to; });
        return is_found;
    }

    /// Marks the cells of a pinned unit. It takes effect in the next `synchronize`.
    void set_pinned(NodeId node, int unit_size, bool is_pinned) {
        this->for_each_covered_node(node, unit_size, [&](NodeId covered) {
            std::uint64_t& mask = tile_states_[get_tile(covered)].pinned_mask;
            const std::uint64_t bit = std::uint64_t{1} << get_offset(covered);
            mask = is_pinned ? mask | bit : mask & ~bit;
        });
        pinned_count_ += is_pinned ? 1 : -1;
        const Cell cell = this->to_cell(node);
        mark_dirty(get_floor(cell), {cell.x, get_row(cell), unit_size, unit_size});
    }

    /// Reloads the tiles that edits have affected, and adds what changed to `get_changes`.
    void synchronize() {
        validate_shape();
        for (int floor = 0; floor < this->get_floor_count(); ++floor) {
            Revision& revision = revisions_[static_cast<std::size_t>(floor)];
            if (revision == get_revision(map_.get_grid(floor))) continue;
            for_each_changed_area(map_.get_grid(floor), revision, [&](Area area) { mark_dirty(floor, area); });
            revision = get_revision(map_.get_grid(floor));
        }
        if (dirty_count_ != 0 || portal_count_ != map_.get_portals().size()) mark_portals_dirty();
        changes_.is_edited = changes_.is_edited || dirty_count_ != 0;
        for (; dirty_count_ != 0; --dirty_count_) {
            const TileId tile = dirty_tiles_[dirty_count_ - 1];
            for (std::size_t type = 0; type < types_.size(); ++type) {
                if (records_.data(type)[tile * tile_node_count].flags != 0)
                    load_tile(static_cast<TypeIndex>(type), tile);
            }
            tile_states_[tile].is_dirty = false;
        }
    }

    struct Changes {
        bool is_edited = false;
        bool has_new_edges = false;  // Only then can an unreachable goal have become reachable.
    };

    /// What changed since the last `clear_changes`.
    Changes get_changes() const { return changes_; }
    bool is_tile_changed(TileId tile) const { return tile_states_[tile].change_epoch == change_epoch_; }

    void clear_changes() {
        changes_ = {};
        ++change_epoch_;
    }

    std::size_t bytes_used() const {
        return NodeLayout<Map>::bytes_used() + types_.bytes_used() + extra_edges_.bytes_used() +
               map_edges_.bytes_used() + revisions_.bytes_used();
    }

private:
    struct EdgeRange {
        std::uint32_t first;
        std::uint32_t count;
        std::uint32_t capacity;
    };

    struct TileState {
        std::uint64_t pinned_mask;
        std::uint32_t change_epoch;
        bool is_dirty;
    };

    void validate_shape() const {
        bool is_same = map_.get_floor_count() == this->get_floor_count();
        for (int floor = 0; is_same && floor < this->get_floor_count(); ++floor)
            is_same = map_.get_floor_shape(floor) == this->get_floor_shape(floor);
        if (!is_same) raise_invalid_argument("gridwend: the map's size or floor count changed: construct a new Crowd");
    }

    void mark_dirty(TileId tile) {
        if (!std::exchange(tile_states_[tile].is_dirty, true)) dirty_tiles_[dirty_count_++] = tile;
    }

    /// A cell affects each position whose footprint covers it, and the steps to those positions.
    void mark_dirty(int floor, Area area) {
        const int margin = max_unit_size_;
        this->for_each_node(floor,
                            {area.x - margin, area.y - margin, area.width + margin + 1, area.height + margin + 1},
                            [&](NodeId node) { mark_dirty(get_tile(node)); });
    }

    /// An edit at one end of a portal also changes the edges at the other end.
    void mark_portals_dirty() {
        for (std::size_t portal = 0; portal < map_.get_portals().size(); ++portal) {
            const auto& ends = map_.get_portals()[portal];
            const TileId from = get_tile(this->to_node(ends.from));
            const TileId to = get_tile(this->to_node(ends.to));
            if (portal < portal_count_ && !tile_states_[from].is_dirty && !tile_states_[to].is_dirty) continue;
            mark_dirty(from);
            mark_dirty(to);
        }
        portal_count_ = map_.get_portals().size();
    }

    bool is_pinned(NodeId node) const {
        return ((tile_states_[get_tile(node)].pinned_mask >> get_offset(node)) & 1) != 0;
    }

    /// Allocates before it writes, so that a failure leaves the tile as it was.
    GRIDWEND_NOINLINE void load_tile(TypeIndex type, TileId tile) {
        GRIDWEND_ASSERT(this->is_added(tile * tile_node_count));
        const Options& options = types_[type].options;
        NodeRecord fresh[tile_node_count] = {};
        map_edges_.clear();
        const Cell origin = this->to_cell(tile * tile_node_count);
        map_.read_tile(options, origin, fresh, map_edges_);
        const int side = tile_side + options.unit_size + 1;
        this->add_area(get_floor(origin), {origin.x - 1, get_row(origin) - 1, side, side});
        for (const MapEdge& edge : map_edges_) this->add_position(edge.other_cell, options.unit_size);
        const bool has_changed_edges = store_extra_edges(edge_ranges_.data(type)[tile]);

        NodeRecord* records = records_.data(type) + tile * tile_node_count;
        bool has_new_edges = has_changed_edges;
        for (unsigned i = 0; i < tile_node_count; ++i) {
            fresh[i].flags |= NodeRecord::loaded;
            if (pinned_count_ != 0 && fresh[i].has_flag(NodeRecord::traversable) &&
                this->is_any_covered_node(tile * tile_node_count + i, options.unit_size,
                                          [&](NodeId covered) { return is_pinned(covered); })) {
                fresh[i].flags |= NodeRecord::pinned;
            }
            has_new_edges = has_new_edges || (fresh[i].direction_mask & ~records[i].direction_mask) != 0 ||
                            (fresh[i].flags & ~records[i].flags & NodeRecord::traversable) != 0;
        }
        if (records[0].flags != 0 && (has_changed_edges || std::memcmp(records, fresh, sizeof fresh) != 0)) {
            tile_states_[tile].change_epoch = change_epoch_;
            changes_.has_new_edges = changes_.has_new_edges || has_new_edges;
        }
        std::memcpy(records, fresh, sizeof fresh);
    }

    /// Copies `map_edges_` to `range`. Returns true if they differ from the edges that were there.
    bool store_extra_edges(EdgeRange& range) {
        const auto count = static_cast<std::uint32_t>(map_edges_.size());
        bool is_changed = count != range.count;
        if (count > range.capacity) {
            const auto first = static_cast<std::uint32_t>(extra_edges_.size());
            const std::uint32_t capacity = max_value(count, 2 * range.capacity);
            extra_edges_.resize(first + capacity);
            range = {first, 0, capacity};
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const MapEdge& source = map_edges_[i];
            const ExtraEdge edge{this->to_node(source.cell), this->to_node(source.other_cell), source.weight,
                                 source.is_incoming};
            is_changed = is_changed || edge != extra_edges_[range.first + i];
            extra_edges_[range.first + i] = edge;
        }
        range.count = count;
        return is_changed;
    }

    Map map_;
    Buffer<UnitType> types_;
    NodeArray<NodeRecord> records_;     // A layer for each type.
    TileArray<EdgeRange> edge_ranges_;  // Likewise.
    Buffer<ExtraEdge> extra_edges_;
    Buffer<MapEdge> map_edges_;  // Scratch for `load_tile`.
    TileArray<TileState> tile_states_;
    TileArray<TileId> dirty_tiles_;  // A stack.
    std::size_t dirty_count_ = 0;
    Buffer<Revision> revisions_;  // By floor.
    std::size_t portal_count_ = 0;
    int max_unit_size_ = 1;
    int pinned_count_ = 0;
    std::uint32_t change_epoch_ = 1;
    Changes changes_;
};

}  // namespace gridwend::detail::pibt
