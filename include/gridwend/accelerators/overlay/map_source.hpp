// The overlay's view of a map of any type.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include "../../spaces/layered_topology.hpp"
#include "../../spaces/topology.hpp"
#include "../../support/gcd.hpp"
#include "weights.hpp"

namespace gridwend::detail::overlay {

/// A map of any type, as one type of unit moves on it.
class MapSource {
public:
    template <MapView View>
    MapSource(const View& view, const MovementProfile& profile) : profile_(profile) {
        if constexpr (std::same_as<View, LayeredView>) {
            portal_graph_ = view.graph;
        } else {
            floor_ = view.get_floor_view(0);
        }
    }

    const MovementProfile& get_profile() const { return profile_; }
    /// Null unless the map is layered.
    const PortalGraph* get_portal_graph() const { return portal_graph_; }
    ListView<PortalGraph::Portal> get_portals() const {
        return portal_graph_ != nullptr ? portal_graph_->get_portals() : ListView<PortalGraph::Portal>();
    }

    int get_floor_count() const { return portal_graph_ != nullptr ? portal_graph_->get_floor_count() : 1; }
    const PlanarView& get_floor_view(int floor) const {
        return portal_graph_ != nullptr ? portal_graph_->get_floor(floor).view : floor_;
    }
    const Grid& get_grid(int floor) const { return *get_floor_view(floor).grid; }
    PlanarTopology make_floor_topology(int floor) const { return get_floor_view(floor).make_topology(profile_); }

    /// An encoding for every terrain, whether it is on the map or not, and for the portals that exist now.
    WeightEncoding make_encoding() const {
        WeightEncoding encoding{.divisor = profile_.get_scale().unit};
        std::uint64_t cell_count = 0;
        for (int floor = 0; floor < get_floor_count(); ++floor) {
            cell_count += static_cast<std::uint64_t>(get_grid(floor).width() * get_grid(floor).height());
        }
        if (get_floor_count() != 0) {
            const MovementModel model(get_storage(get_grid(0)), profile_);
            for (unsigned terrain = 1; terrain < 256; ++terrain) {
                const Cost cost = model.get_terrain_cost(static_cast<std::uint8_t>(terrain));
                if (cost == infinite_cost) continue;
                if (cost == 0) encoding.multiplier = std::bit_ceil(cell_count + 2);
                encoding.divisor = compute_gcd(cost, encoding.divisor);
                encoding.divisor = compute_gcd(model.get_step_cost(cost, south_east), encoding.divisor);
            }
        }
        for (const PortalGraph::Portal& portal : get_portals()) {
            encoding.divisor = compute_gcd(profile_.get_scale().rescale(portal.cost), encoding.divisor);
        }
        return encoding;
    }

private:
    MovementProfile profile_;
    PlanarView floor_;
    const PortalGraph* portal_graph_ = nullptr;
};

}  // namespace gridwend::detail::overlay
