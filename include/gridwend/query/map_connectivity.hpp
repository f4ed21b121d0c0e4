// Which positions of a map of any type a unit can travel between, kept in step with the map's edits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../engines/strong_components.hpp"
#include "../spaces/floor_components.hpp"
#include "../spaces/layered_topology.hpp"

namespace gridwend::detail {

/// A component is connected within one floor. Portals join components into a directed graph, and a region is a strongly
/// connected component of that graph, or a component without a portal.
class MapConnectivity {
public:
    template <MapView View>
    MapConnectivity(const View& view, const Options& options, std::pmr::memory_resource* memory)
        : options_(options),
          floors_(memory),
          edited_floors_(memory),
          labels_(memory),
          endpoint_components_(memory),
          portal_regions_(memory),
          region_sizes_(memory) {
        if constexpr (View::Topology::is_layered) {
            graph_ = view.graph;
        } else {
            planar_view_ = view.get_floor_view(0);
        }
    }

    bool is_layered() const { return graph_ != nullptr; }

    /// Edits have no callback, so this reads each floor's revision.
    GRIDWEND_INLINE bool is_current() const {
        for (const FloorState& floor : floors_) {
            if (get_revision(*floor.grid) != floor.revision) return false;
        }
        return is_valid_ && (!is_layered() || graph_->get_revision() == graph_revision_);
    }

    GRIDWEND_NOINLINE void synchronize() {
        bool can_reuse = std::exchange(is_valid_, false);
        for (const FloorState& floor : floors_)
            can_reuse = can_reuse && !is_replaced_since(*floor.grid, floor.revision);
        if (!can_reuse) {
            graph_revision_ = no_revision;
            floors_.clear();
            labels_.clear();
        }
        for (int i = 0; i < labels_.get_floor_count(); ++i) {
            FloorState& floor = floors_[static_cast<std::size_t>(i)];
            if (get_revision(*floor.grid) == floor.revision) continue;
            add_edited_floor(i);
            for_each_changed_area(*floor.grid, std::exchange(floor.revision, get_revision(*floor.grid)),
                                  [&](Area area) { load_floor_area(labels_, i, make_floor(i), area); });
        }
        if (is_layered()) LayeredView{graph_}.validate(options_);  // A new floor may have hexes.
        for (int i = labels_.get_floor_count(); i < (is_layered() ? graph_->get_floor_count() : 1); ++i) {
            const PlanarTopology floor = make_floor(i);
            floors_.push_back({&floor.get_grid(), get_revision(floor.get_grid())});
            add_floor_components(labels_, floor);
        }
        relabel();
        is_valid_ = true;
    }

    GRIDWEND_INLINE bool is_connected(FloorCell from, FloorCell to) const {
        const std::uint32_t first = get_component(from), second = get_component(to);
        if (first == second || !is_layered()) return first == second && first != ComponentLabels::no_component;
        const std::uint32_t from_region = portal_regions_.get_component(first);
        const std::uint32_t to_region = portal_regions_.get_component(second);
        return from_region != StrongComponents::none && to_region != StrongComponents::none &&
               portal_regions_.is_reachable(from_region, to_region);
    }

    /// Whether both are in one component of a floor that is unchanged, so that no other floor matters.
    GRIDWEND_INLINE bool is_connected_on_floor(FloorCell from, FloorCell to) const {
        if (!is_valid_ || from.floor != to.floor || get_component(from) == ComponentLabels::no_component) return false;
        const FloorState& floor = floors_[static_cast<std::size_t>(from.floor)];
        return get_revision(*floor.grid) == floor.revision && get_component(from) == get_component(to);
    }

    std::size_t get_region_count() const {
        return labels_.get_component_count() - portal_regions_.get_vertex_count() +
               portal_regions_.get_component_count();
    }

    std::size_t get_region_size(FloorCell node) const {
        const std::uint32_t component = get_component(node);
        if (component == ComponentLabels::no_component) return 0;
        const std::uint32_t region = portal_regions_.get_component(component);
        return region == StrongComponents::none ? labels_.get_component_size(component) : region_sizes_[region];
    }

    template <class Node>
    std::vector<Node> list_region(FloorCell node) const {
        std::vector<Node> nodes;
        nodes.reserve(get_region_size(node));
        const std::uint32_t component = get_component(node), region = portal_regions_.get_component(component);
        const auto is_in_region = [&](std::uint32_t other) {
            return other == component ||
                   (region != StrongComponents::none && portal_regions_.get_component(other) == region);
        };
        labels_.for_each_cell(is_in_region, [&]([[maybe_unused]] int floor, int x, int y) {
            if constexpr (std::same_as<Node, Cell>) {
                nodes.push_back({x, y});
            } else {
                nodes.push_back({x, y, floor});
            }
        });
        return nodes;
    }

    /// Whether no path would lead from `from` to `to` with walls on `area`.
    bool is_cut_by_area(Area area, int floor_index, FloorCell from, FloorCell to) {
        if (floor_index < 0 || floor_index >= labels_.get_floor_count()) return !is_connected(from, to);
        const PlanarTopology floor = make_floor(floor_index);
        const Area clipped = clip_area(area, floor.get_grid());
        if (!is_connected(from, to)) return true;
        is_valid_ = false;
        add_edited_floor(floor_index);
        for_each_overlapping_box(floor, clipped, [&](const Box& box) {
            labels_.write_rows(
                floor_index, box.low.x, box.low.y, box.high.x, box.high.y,
                [&](int x, int, std::uint64_t row) { return row & ~make_bit_range(box.low.x - x, box.high.x - x); });
        });
        relabel();
        const bool is_cut = !is_connected(from, to);
        add_edited_floor(floor_index);
        load_floor_area(labels_, floor_index, floor, clipped);
        relabel();
        is_valid_ = true;
        return is_cut;
    }

    std::size_t bytes_used() const {
        return floors_.bytes_used() + edited_floors_.bytes_used() + endpoint_components_.bytes_used() +
               labels_.bytes_used() + portal_regions_.bytes_used() + region_sizes_.bytes_used();
    }

private:
    struct FloorState {
        const Grid* grid;
        Revision revision;
    };

    struct EditedFloor {
        int index;
        std::size_t component_end;  // The number of components up to its last, before the edit.
    };

    static constexpr Revision no_revision = ~Revision{0};

    void add_edited_floor(int index) {
        if (is_layered()) edited_floors_.push_back({index, labels_.count_components_before(index + 1)});
    }

    PlanarTopology make_floor(int index) const {
        return (is_layered() ? graph_->get_floor(index).view : planar_view_).make_topology(make_profile(options_));
    }

    GRIDWEND_INLINE std::uint32_t get_component(FloorCell node) const {
        return labels_.get_component(node.floor, node.x, node.y);
    }

    /// Returns whether any of the floor's portal ends is in another component than before.
    bool update_endpoints(int floor_index) {
        bool has_changed = false;
        graph_->for_each_endpoint(floor_index, [&](std::uint32_t endpoint, Cell cell) {
            const std::uint32_t component = get_component(from_plane_cell(cell));
            has_changed = std::exchange(endpoint_components_[endpoint], component) != component || has_changed;
        });
        return has_changed;
    }

    void relabel() {
        labels_.relabel();
        if (!is_layered()) return;
        // Most edits neither split nor join components, and then the portals of other floors are not visited.
        bool is_stale = std::exchange(graph_revision_, graph_->get_revision()) != graph_->get_revision() ||
                        endpoint_components_.size() != graph_->get_endpoint_count();
        for (const auto [index, component_end] : edited_floors_)
            is_stale =
                is_stale || labels_.count_components_before(index + 1) != component_end || update_endpoints(index);
        edited_floors_.clear();
        if (is_stale) join_portals();
        region_sizes_.fill_bytes(portal_regions_.get_component_count(), 0);
        for (std::uint32_t i = 0; i < portal_regions_.get_vertex_count(); ++i)
            region_sizes_[portal_regions_.get_vertex_component(i)] +=
                labels_.get_component_size(portal_regions_.get_key(i));
    }

    void join_portals() {
        endpoint_components_.fill_bytes(graph_->get_endpoint_count(), 0);
        for (int i = 0; i < graph_->get_floor_count(); ++i) update_endpoints(i);
        portal_regions_.clear();
        for (const PortalGraph::Portal& portal : graph_->get_portals()) {
            const std::uint32_t from = get_component(from_plane_cell(portal.from));
            const std::uint32_t to = get_component(from_plane_cell(portal.to));
            if (from != to && max_value(from, to) != ComponentLabels::no_component) portal_regions_.add_edge(from, to);
        }
        portal_regions_.compute_components();
    }

    PlanarView planar_view_;
    const PortalGraph* graph_ = nullptr;  // Null unless the map is layered.
    Revision graph_revision_ = no_revision;
    bool is_valid_ = false;  // False after a failed allocation, so that `synchronize` starts again.
    Options options_;
    Buffer<FloorState> floors_;
    Buffer<EditedFloor> edited_floors_;  // Since the last `relabel`.
    ComponentLabels labels_;
    Buffer<std::uint32_t> endpoint_components_;
    StrongComponents portal_regions_;
    Buffer<std::size_t> region_sizes_;
};

}  // namespace gridwend::detail
