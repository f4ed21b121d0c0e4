// What a LayeredMap stores: its floors, its portals, and a summary of them for heuristics.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/key_index.hpp"
#include "../floor_cell.hpp"
#include "floor_topology.hpp"
#include "remote_zones.hpp"

namespace gridwend::detail {

/// The portal ends of each floor are grouped into a few boxes, and the portals between two boxes into one box edge.
/// So a heuristic takes the same time however many portals there are.
class PortalGraph {
public:
    static constexpr std::uint32_t boxes_per_floor = max_portal_boxes_per_floor;
    static constexpr std::uint32_t no_link = ~std::uint32_t{0};

    struct Floor {
        PlanarView view;
        std::uint32_t first_endpoint = no_link;
        std::uint32_t box_count = 0;
        Box boxes[boxes_per_floor] = {};                      // In the floor's coordinates.
        std::uint32_t first_box_edges[boxes_per_floor] = {};  // For each box, a list of the box edges into it.
    };

    /// The ends are cells of the plane. Each portal is in two linked lists, one for each end.
    struct Portal {
        Cell from;
        Cell to;
        Cost cost;  // In the default scale.
        std::uint32_t next_outgoing;
        std::uint32_t next_incoming;
        std::uint64_t prefix_hash;
    };

    /// A box's id is `floor * boxes_per_floor + index`.
    struct BoxEdge {
        std::uint32_t from_box_id;
        std::uint32_t next;
        Cost min_cost;
    };

    explicit PortalGraph(std::pmr::memory_resource* memory)
        : floors_(memory), portals_(memory), endpoints_(memory), box_edges_(memory) {}

    GRIDWEND_INLINE int get_floor_count() const { return static_cast<int>(floors_.size()); }
    GRIDWEND_INLINE const Floor& get_floor(int index) const { return floors_[static_cast<std::size_t>(index)]; }
    bool has_hex_floor() const { return has_hex_floor_; }

    /// In the order added. Floors and portals are never removed.
    ListView<Portal> get_portals() const { return portals_; }
    const BoxEdge& get_box_edge(std::uint32_t link) const { return box_edges_[link].value; }

    /// Increases whenever a floor or a portal is added.
    Revision get_revision() const { return floors_.size() + portals_.size(); }

    /// A hash of the ends and the costs of the first `count` portals.
    std::uint64_t get_portal_hash(std::size_t count) const { return count == 0 ? 0 : portals_[count - 1].prefix_hash; }

    bool contains(FloorCell node) const {
        return node.floor >= 0 && node.floor < get_floor_count() &&
               get_floor(node.floor).view.grid->contains({node.x, node.y});
    }

    /// Calls `visitor(other_end, cost)` for each portal out of `cell` or, if `is_backward`, into it.
    template <std::invocable<Cell, Cost> Visitor>
    GRIDWEND_INLINE void for_each_portal(Cell cell, bool is_backward, const Visitor& visitor) const {
        const std::uint32_t index = endpoints_.find(cell);
        if (index == no_link) return;
        const Endpoint& endpoint = endpoints_[index].value;
        for (std::uint32_t link = is_backward ? endpoint.first_incoming : endpoint.first_outgoing; link != no_link;) {
            const Portal& portal = portals_[link];
            visitor(is_backward ? portal.from : portal.to, portal.cost);
            link = is_backward ? portal.next_incoming : portal.next_outgoing;
        }
    }

    std::uint32_t get_endpoint_count() const { return endpoints_.size(); }

    /// Calls `visitor(index, cell)` for each cell of a floor at which a portal starts or ends.
    template <std::invocable<std::uint32_t, Cell> Visitor>
    void for_each_endpoint(int floor_index, const Visitor& visitor) const {
        for (std::uint32_t i = get_floor(floor_index).first_endpoint; i != no_link;
             i = endpoints_[i].value.next_on_floor)
            visitor(i, endpoints_[i].key);
    }

    void add_floor(const PlanarView& view) {
        floors_.push_back({.view = view});
        has_hex_floor_ = has_hex_floor_ || view.layout.has_value();
    }

    /// Allocates first, so that a failed allocation adds no portal. An unused endpoint or box changes no result.
    void add_portals(FloorCell from, FloorCell to, Cost cost, bool is_two_way) {
        const std::uint32_t from_index = add_endpoint(from);
        const std::uint32_t to_index = add_endpoint(to);
        add_box_edge(from_index, to_index, cost);
        if (is_two_way) add_box_edge(to_index, from_index, cost);
        const std::size_t count = portals_.size();
        portals_.resize(count + 2);
        portals_.resize(count);
        link_portal(from_index, to_index, cost);
        if (is_two_way) link_portal(to_index, from_index, cost);
    }

    std::size_t bytes_used() const {
        return floors_.bytes_used() + portals_.bytes_used() + endpoints_.bytes_used() + box_edges_.bytes_used();
    }

private:
    struct Endpoint {
        std::uint32_t box_id = no_link;
        std::uint32_t first_outgoing = no_link;
        std::uint32_t first_incoming = no_link;
        std::uint32_t next_on_floor = no_link;
    };

    std::uint32_t add_endpoint(FloorCell node) {
        const std::uint32_t index = endpoints_.add(to_plane_cell(node), {});
        std::uint32_t& box_id = endpoints_[index].value.box_id;
        if (box_id != no_link) return index;
        Floor& floor = floors_[static_cast<std::size_t>(node.floor)];
        endpoints_[index].value.next_on_floor = std::exchange(floor.first_endpoint, index);
        const Cell cell{node.x, node.y};
        const auto get_gap = [&](std::uint32_t i) {
            return floor.boxes[i].get_gap_x(cell) + floor.boxes[i].get_gap_y(cell);
        };
        std::uint32_t box = 0;
        for (std::uint32_t i = 1; i < floor.box_count; ++i) box = get_gap(i) < get_gap(box) ? i : box;
        if (floor.box_count == 0 || (get_gap(box) > 1 && floor.box_count < boxes_per_floor)) {
            box = floor.box_count++;
            floor.boxes[box] = {cell, cell};
            floor.first_box_edges[box] = no_link;
        }
        floor.boxes[box] = floor.boxes[box].extend_to(cell);
        box_id = static_cast<std::uint32_t>(node.floor) * boxes_per_floor + box;
        return index;
    }

    void add_box_edge(std::uint32_t from_index, std::uint32_t to_index, Cost cost) {
        const std::uint32_t from_box_id = endpoints_[from_index].value.box_id;
        const std::uint32_t to_box_id = endpoints_[to_index].value.box_id;
        std::uint32_t& first = floors_[to_box_id / boxes_per_floor].first_box_edges[to_box_id % boxes_per_floor];
        const std::uint32_t count = box_edges_.size();
        const std::uint32_t link =
            box_edges_.add({static_cast<int>(from_box_id), static_cast<int>(to_box_id)}, {from_box_id, first, cost});
        if (link == count) first = link;
        box_edges_[link].value.min_cost = min_value(box_edges_[link].value.min_cost, cost);
    }

    void link_portal(std::uint32_t from_index, std::uint32_t to_index, Cost cost) {
        const auto link = static_cast<std::uint32_t>(portals_.size());
        const Cell from = endpoints_[from_index].key, to = endpoints_[to_index].key;
        std::uint64_t hash = get_portal_hash(link);
        for (const std::uint64_t word : {pack_cell(from), pack_cell(to), cost}) hash = mix_bits(hash + 1) ^ word;
        portals_.push_reserved({from, to, cost, std::exchange(endpoints_[from_index].value.first_outgoing, link),
                                std::exchange(endpoints_[to_index].value.first_incoming, link), hash});
    }

    Buffer<Floor> floors_;
    Buffer<Portal> portals_;
    KeyIndex<Cell, Endpoint> endpoints_;
    KeyIndex<Cell, BoxEdge> box_edges_;  // The key is the pair of box ids.
    bool has_hex_floor_ = false;
};

}  // namespace gridwend::detail
