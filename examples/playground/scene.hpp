// The map, the query and the display settings: everything that the user can change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <gridwend/gridwend.hpp>

#include "../common/demo_maps.hpp"

namespace playground {

using gridwend::Cell;

/// The settings that a search index or a crowd is built for.
struct MovementSettings {
    std::optional<gridwend::HexLayout> hex_layout = std::nullopt;
    gridwend::Moves moves = gridwend::Moves::eight;
    int unit_size = 1;

    bool operator==(const MovementSettings&) const = default;
};

struct Settings {
    Cell start;
    Cell goal;
    MovementSettings movement = {};
    gridwend::Heuristic heuristic = gridwend::Heuristic::automatic;
    float unit_radius = 0.4F;
    int view_radius = 12;
    int agent_count = 100;
    std::size_t event_limit = SIZE_MAX;  ///< How many events of the search to show.
    bool shows_search = false;
    bool shows_smoothing = false;
    bool shows_field = false;
    bool shows_any_angle = false;
    bool shows_field_of_view = false;
    bool shows_crowd = false;
    bool uses_index = false;

    bool operator==(const Settings&) const = default;

    bool is_hex() const { return movement.hex_layout.has_value(); }

    /// The options that describe the unit. A hex map takes none of them.
    gridwend::Options make_unit_options() const {
        if (is_hex()) return {};
        return {.moves = movement.moves, .unit_size = movement.unit_size};
    }

    /// For smoothing and any-angle paths.
    gridwend::Options make_disc_options() const {
        gridwend::Options options = make_unit_options();
        if (!is_hex()) options.unit_radius = static_cast<double>(unit_radius);
        return options;
    }

    gridwend::Options make_query_options() const {
        gridwend::Options options = make_unit_options();
        if (!is_hex() || heuristic == gridwend::Heuristic::zero) options.heuristic = heuristic;
        return options;
    }
};

struct Scene {
    std::string name;
    gridwend::Grid grid;
    Settings settings;
};

inline Scene make_demo_scene(std::string name, example::Demo demo) {
    return {std::move(name),
            std::move(demo.grid),
            {demo.start, demo.goal, {.moves = demo.options.moves}, demo.options.heuristic}};
}

/// Rooms joined by doors, with patches of mud: large enough for a crowd, a wide unit and a field of view.
inline Scene make_rooms_scene() {
    using gridwend::wall;
    gridwend::Grid grid(48, 44);
    for (const gridwend::Area area : {gridwend::Area{17, 4, 9, 7}, {3, 30, 8, 6}, {24, 19, 7, 9}}) grid.fill(area, 4);
    for (const gridwend::Area area : {gridwend::Area{15, 0, 1, 44}, {32, 0, 1, 44}, {0, 14, 48, 1}, {0, 29, 48, 1}})
        grid.fill(area, wall);
    for (const gridwend::Area door : {gridwend::Area{15, 2, 1, 3},
                                      {15, 23, 1, 3},
                                      {15, 39, 1, 2},
                                      {32, 9, 1, 2},
                                      {32, 17, 1, 3},
                                      {32, 33, 1, 3},
                                      {9, 14, 3, 1},
                                      {20, 14, 1, 1},
                                      {42, 14, 3, 1},
                                      {2, 29, 2, 1},
                                      {20, 29, 3, 1},
                                      {38, 29, 1, 1}}) {
        grid.fill(door, 1);
    }
    for (const Cell pillar :
         {Cell{6, 6}, {9, 9}, {5, 19}, {10, 20}, {20, 20}, {37, 22}, {42, 19}, {26, 36}, {39, 36}, {39, 5}}) {
        grid.fill({pillar.x, pillar.y, 2, 2}, wall);
    }
    return {"rooms", std::move(grid), {{3, 9}, {43, 39}}};
}

}  // namespace playground
