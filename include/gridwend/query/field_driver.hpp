// Plans and drives the build or the repair of a distance field, on any map type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../engines/field/field_repair.hpp"
#include "../engines/field/flee_search.hpp"
#include "../spaces/step_rule.hpp"

namespace gridwend::detail {

enum class FieldKind : std::uint8_t { none, goals, range, flee };

/// The arguments of the last build, from which a repair starts.
struct FieldDefinition {
    struct Source {
        FloorCell node;
        Cost start_cost;
    };

    ResetOnMove<FieldKind> kind;
    Buffer<Source> sources;
    Options options;
    double boldness = 1;
    bool has_rule = false;

    explicit FieldDefinition(std::pmr::memory_resource* memory) : sources(memory) {}
};

/// Everything that a copy of a field keeps.
struct FieldData {
    FieldDefinition definition;
    FieldStore store;
    FleePenalties penalties;
    CostScale scale;
    bool is_layered = false;
    std::size_t portal_count = 0;
    std::uint64_t portal_hash = 0;
    std::size_t source_count = 0;  // Of those on the map.
    bool has_zero_cost_terrain = false;

    explicit FieldData(std::pmr::memory_resource* memory) : definition(memory), store(memory), penalties(memory) {}

    std::size_t bytes_used() const {
        return definition.sources.bytes_used() + store.bytes_used() + penalties.bytes_used();
    }
};

struct FieldWorkspace {
    FieldScratch search;
    GoalScratch goal_marker;
    FleeScratch flee;
    Buffer<FieldGoal> goals;

    explicit FieldWorkspace(std::pmr::memory_resource* memory)
        : search(memory), goal_marker(memory), flee(memory), goals(memory) {}

    std::size_t bytes_used() const {
        return search.bytes_used() + goal_marker.bytes_used() + flee.bytes_used() + goals.bytes_used();
    }
};

/// Rejects the options that have no meaning for a field. `allow_partial` and the search hints change no cost.
inline void validate_field_options(FieldKind kind, const Options& options) {
    if (options.unit_radius)
        raise_invalid_argument("unit_radius", *options.unit_radius, "left unset for a distance field");
    if (kind != FieldKind::range) return;
    if (!is_between(options.goal_radius, 0, 0))
        raise_invalid_argument("goal_radius", options.goal_radius, "0 in build_range, which has no goal");
    if (options.requires_line_of_sight)
        raise_invalid_argument("requires_line_of_sight", 1, "false in build_range, which has no goal");
}

template <MapView View>
class FieldDriver {
public:
    using T = typename View::Topology;

    FieldDriver(FieldData& data, FieldWorkspace& workspace, const View& view)
        : data_(data),
          workspace_(workspace),
          view_(view),
          options_(data.definition.options),
          profile_(make_profile(options_)),
          topology_(view.make_topology(profile_)) {}

    /// Makes the store match the definition and the map. With `can_repair`, it matches an earlier state of a map.
    template <StepRule<typename T::Node> Rule>
    void update_field(Rule& rule, bool can_repair) {
        const auto evaluate = [&](NodeIndex from, NodeIndex to, unsigned direction) {
            return get_extra_cost(topology_, rule, data_.store.get_cell(from), data_.store.get_cell(to), direction);
        };
        const FieldSettings settings = make_settings(has_rule<Rule> ? EdgeRule(&evaluate) : EdgeRule());
        if (!can_repair || !repair_field(settings)) build_field(settings);
    }

private:
    FieldSettings make_settings(EdgeRule rule) const {
        FieldSettings settings{.min_step_cost = get_min_step_cost(),
                               .cost_limit = get_cost_limit(options_, topology_.get_scale()),
                               .expansion_limit = options_.max_expansions,
                               .rule = rule};
        const bool is_bounded = settings.cost_limit != cost_ceiling || settings.expansion_limit != SIZE_MAX;
        if (rule.is_present() || !allows_pruning() || (data_.definition.kind.value == FieldKind::flee && is_bounded))
            settings.common_flags = FieldFlags::unpruned;
        return settings;
    }

    bool allows_pruning() const {
        return options_.max_expansions == SIZE_MAX && profile_.diagonal_length < 2 * unit_cost;
    }

    Cost get_min_step_cost() const {
        if constexpr (T::is_layered) {
            // From the table alone, so that no floor is read.
            if (profile_.cost_table == nullptr) return unit_cost;
            return min_value(profile_.cost_table->min_cost, 255 * topology_.get_scale().unit);
        } else {
            return topology_.get_model().get_min_cost();
        }
    }

    /// Lists the sources that are on the map.
    void list_goals() {
        workspace_.goals.clear();
        for (const auto& [node, start_cost] : data_.definition.sources) {
            if constexpr (T::is_layered) {
                if (topology_.contains(node)) workspace_.goals.push_back({topology_.to_cell(node), start_cost});
            } else {
                if (topology_.contains({node.x, node.y})) workspace_.goals.push_back({{node.x, node.y}, start_cost});
            }
        }
    }

    static void assign_costs(FieldStore& store, const MovementProfile& profile) {
        store.classes.assign(profile);
        store.moves = profile.moves;
    }

    GRIDWEND_NOINLINE void build_field(const FieldSettings& settings) {
        const FieldKind kind = data_.definition.kind.value;
        FieldSearch<T> search(data_.store, workspace_.search, topology_, settings);
        search.loader.clear_store();
        assign_costs(data_.store, profile_);
        data_.store.is_outward = kind == FieldKind::range;
        data_.penalties.clear();
        list_goals();
        data_.store.only_goal.reset();
        if (workspace_.goals.size() == 1 && kind != FieldKind::flee)
            data_.store.only_goal = from_plane_cell(workspace_.goals[0].cell);
        record_map(settings);
        if (kind == FieldKind::flee) return build_flee_field(search);

        GoalMarker<T>(search, workspace_.goal_marker, options_).mark_goals(workspace_.goals);
        if (options_.allow_blocked_start && kind == FieldKind::range && !workspace_.goals.empty()) {
            if (const NodeIndex origin = data_.store.find(workspace_.goals[0].cell);
                !data_.store.is_traversable(origin))
                return BlockedCellSearch<T>(search).solve_range(origin);
        }
        solve_field(search);
        if (options_.allow_blocked_start && kind == FieldKind::goals) BlockedCellSearch<T>(search).extend_field();
    }

    void build_flee_field(FieldSearch<T>& search) {
        const MovementProfile profile{.moves = profile_.moves, .diagonal_length = profile_.diagonal_length};
        const T topology = view_.make_topology(profile);
        FieldSearch<T> threat_search(workspace_.flee.threat_distances, workspace_.search, topology,
                                     {.min_step_cost = unit_cost,
                                      .cost_limit = get_cost_limit(options_, {}),
                                      .expansion_limit = options_.max_expansions,
                                      .common_flags = allows_pruning() ? std::uint8_t{0} : FieldFlags::unpruned});
        threat_search.loader.clear_store();
        assign_costs(threat_search.store, profile);
        threat_search.store.classes.flatten_costs();
        threat_search.store.is_outward = true;
        GoalMarker<T>(threat_search, workspace_.goal_marker, options_).mark_goals(workspace_.goals);

        FleeSearch<T> flee(search, workspace_.flee, data_.definition.boldness);
        flee.measure_distances(threat_search, workspace_.goals);
        flee.solve([&] { assign_costs(data_.store, profile_); }, options_.allow_blocked_start, data_.penalties);
    }

    void record_portals() {
        if constexpr (T::is_layered) {
            data_.portal_count = topology_.get_portal_graph().get_portals().size();
            data_.portal_hash = topology_.get_portal_graph().get_portal_hash(data_.portal_count);
        }
    }

    void record_map(const FieldSettings& settings) {
        data_.scale = topology_.get_scale();
        data_.is_layered = T::is_layered;
        record_portals();
        data_.source_count = workspace_.goals.size();
        data_.has_zero_cost_terrain = settings.min_step_cost == 0;
    }

    /// Whether the map differs from the one that the store was loaded from in nothing but terrain and added portals.
    bool has_same_shape() {
        if constexpr (T::is_layered) {
            const auto& graph = topology_.get_portal_graph();
            if (graph.get_portals().size() < data_.portal_count ||
                graph.get_portal_hash(data_.portal_count) != data_.portal_hash)
                return false;
        }
        for (std::uint32_t slot = 0; slot < data_.store.floors.size(); ++slot) {
            const auto& [floor_index, floor] = data_.store.floors[slot];
            if (floor_index >= view_.get_floor_count() ||
                floor != TileLoader<T>::describe_floor(topology_, to_plane_cell({0, 0, floor_index})))
                return false;
        }
        if (data_.source_count == data_.definition.sources.size()) return true;
        list_goals();
        return data_.source_count == workspace_.goals.size();
    }

    /// Whether an edit in `area` can change which cells see a goal.
    bool is_within_sight(Cell floor_origin, Area area) const {
        const auto geometry = topology_.get_floor(floor_origin).get_geometry();
        const Box box = Box{{area.x, area.y}, {area.x + area.width - 1, area.y + area.height - 1}};
        const std::uint64_t reach =
            floor_sqrt(get_squared_radius(options_.goal_radius)) + 2 * static_cast<unsigned>(options_.unit_size) + 1;
        for (const auto& source : data_.definition.sources) {
            const Cell cell{source.node.x, source.node.y};
            if (source.node.floor == topology_.get_floor_index(floor_origin) &&
                topology_.get_floor(floor_origin).contains(cell) &&
                get_distance_squared(geometry, cell, box) <= reach * reach)
                return true;
        }
        return false;
    }

    /// Returns false if the field must be built again.
    GRIDWEND_NOINLINE bool repair_field(const FieldSettings& settings) {
        if (!has_same_shape()) return false;
        // These depend on the order of the whole search, or on a maximum over the whole field.
        bool is_local = data_.definition.kind.value != FieldKind::flee && settings.expansion_limit == SIZE_MAX &&
                        settings.min_step_cost != 0 && !data_.has_zero_cost_terrain && !options_.allow_blocked_start;
        bool has_edits = false;
        FieldSearch<T> search(data_.store, workspace_.search, topology_, settings);
        FieldRepair<T> repair(search);
        data_.store.terrain_hashes.synchronize(topology_, [&](Cell origin, Area area) {
            has_edits = true;
            is_local = is_local && !(options_.requires_line_of_sight && is_within_sight(origin, area)) &&
                       repair.add_area(origin, area);
        });
        if constexpr (T::is_layered) {
            const auto portals = topology_.get_portal_graph().get_portals();
            for (std::size_t i = data_.portal_count; i < portals.size(); ++i) {
                has_edits = true;
                for (const Cell end : {portals[i].from, portals[i].to}) {
                    if (is_local) repair.add_portal_end(end);
                }
            }
            record_portals();
        }
        return !has_edits || (is_local && repair.repair_costs());
    }

    FieldData& data_;
    FieldWorkspace& workspace_;
    View view_;
    const Options& options_;
    MovementProfile profile_;
    T topology_;
};

}  // namespace gridwend::detail
