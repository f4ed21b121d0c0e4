// The cost from every cell to a goal: a flow field for crowds, a movement range, or a field to flee by.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>
#include <type_traits>
#include <utility>
#include <vector>

#include "cell.hpp"
#include "engines/field/direction_field.hpp"
#include "engines/field/field_reader.hpp"
#include "floor_cell.hpp"
#include "grid.hpp"
#include "grid_point.hpp"
#include "options.hpp"
#include "path.hpp"
#include "query/field_driver.hpp"

namespace gridwend {

/// A goal with a starting cost, which makes it that much less attractive.
template <class Node>
struct BasicGoal {
    Node cell;
    double cost;

    constexpr BasicGoal(Node goal_cell, double starting_cost) : cell(goal_cell), cost(starting_cost) {}
};

/// A goal on a Grid, a HexMap or a WrappedMap.
using Goal = BasicGoal<Cell>;
/// A goal on a LayeredMap.
using FloorGoal = BasicGoal<FloorCell>;

/// A snapshot: it does not refer to the map once built, and any number of threads may read it. Building again reuses
/// its memory. After a build on a LayeredMap, its members take a FloorCell.
class DistanceField {
public:
    DistanceField() : DistanceField(nullptr) {}
    /// A field that will allocate from `memory`.
    explicit DistanceField(std::pmr::memory_resource* memory) : data_(memory), workspace_(memory) {}

    DistanceField(const DistanceField& other) : DistanceField() { *this = other; }
    DistanceField(DistanceField&&) noexcept = default;
    DistanceField& operator=(const DistanceField& other) {
        if (this == &other) return *this;
        is_built_.value = false;
        data_.definition.kind.value = detail::FieldKind::none;
        data_ = other.data_;
        is_built_ = other.is_built_;
        return *this;
    }
    DistanceField& operator=(DistanceField&&) noexcept = default;
    ~DistanceField() = default;

    /// The cost from each cell to `goal`.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void build(const Map& map, typename Map::Node goal, const Options& options = {}, Rule&& rule = {}) {
        build(map, ListView<typename Map::Node>(&goal, &goal + 1), options, rule);
    }

    /// The cost from each cell to the cheapest of `goals`. Goals on which the unit does not fit are skipped.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void build(const Map& map, ListView<typename Map::Node> goals, const Options& options = {}, Rule&& rule = {}) {
        build_field(detail::FieldKind::goals, map, goals, options, 1, rule);
    }

    /// The same, with each goal's starting cost added.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void build(const Map& map, ListView<BasicGoal<typename Map::Node>> goals, const Options& options = {},
               Rule&& rule = {}) {
        for (const auto& goal : goals) detail::to_step_cost("a goal's starting cost", goal.cost);
        build_field(detail::FieldKind::goals, map, goals, options, 1, rule);
    }

    /// The cost from `origin` to each cell. With `max_cost`, this is a unit's movement range.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void build_range(const Map& map, typename Map::Node origin, const Options& options = {}, Rule&& rule = {}) {
        build_field(detail::FieldKind::range, map, ListView<typename Map::Node>(&origin, &origin + 1), options, 1,
                    rule);
    }

    /// A field whose `next` leads to safety, past a threat if necessary but never onto it. `boldness`, from 1 to 4, is
    /// how many steps a unit will walk to end one step further from the threats. `max_cost` is the distance from them
    /// that the field covers.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void build_flee(const Map& map, ListView<typename Map::Node> threats, const Options& options = {},
                    double boldness = 1.6, Rule&& rule = {}) {
        if (!detail::is_between(boldness, 1, 4)) detail::raise_invalid_argument("boldness", boldness, "from 1 to 4");
        build_field(detail::FieldKind::flee, map, threats, options, boldness, rule);
    }

    /// Makes the field equal to its last build, repeated on `map` as it is now. The time
    /// follows the number of cells whose cost changed. A field that was built with a rule needs the same rule.
    template <detail::GridMap Map, detail::StepRule<typename Map::Node> Rule = detail::NoRule>
    void apply_edits(const Map& map, Rule&& rule = {}) {
        using detail::raise_invalid_argument;
        if (data_.definition.kind.value == detail::FieldKind::none)
            raise_invalid_argument("gridwend: apply_edits got a field that was not built");
        if (data_.definition.has_rule != detail::has_rule<Rule>)
            raise_invalid_argument("gridwend: apply_edits must get a rule if, and only if, the last build got one");
        if (data_.is_layered != detail::TopologyOf<Map>::is_layered)
            raise_invalid_argument(
                "gridwend: apply_edits must get a LayeredMap if, and only if, the last build got one");
        get_view(map).validate(data_.definition.options);
        update_field(map, rule);
    }

    // The FloorCell overloads are templates, so that a braced pair of coordinates selects Cell.

    /// The cell's cost; infinity where the field does not reach.
    double cost(Cell cell) const { return get_cost(find_cell(cell)); }
    template <std::same_as<FloorCell> Node = FloorCell>
    double cost(Node cell) const {
        return get_cost(find_cell(cell));
    }

    /// Whether the field reaches the cell.
    bool reaches(Cell cell) const { return find_cell(cell) != detail::no_node; }
    template <std::same_as<FloorCell> Node = FloorCell>
    bool reaches(Node cell) const {
        return find_cell(cell) != detail::no_node;
    }

    /// The next cell towards the goal, or in a range the one before. At a goal, or out of reach, `cell` itself.
    Cell next(Cell cell) const { return get_next(cell); }
    template <std::same_as<FloorCell> Node = FloorCell>
    FloorCell next(Node cell) const {
        return get_next(cell);
    }

    /// A unit vector along which to steer from `position`, the centre of the unit, interpolated between square cells.
    /// It is (0, 0) on a goal, on a portal that the path takes, and out of reach.
    template <class Unused = void>
    GridPoint get_direction(GridPoint position) const {
        require_planar_map();
        return get_direction<Unused>(position, 0);
    }

    /// The same on a floor of a LayeredMap.
    template <class Unused = void>
    GridPoint get_direction(GridPoint position, int floor) const {
        if (!is_built_.value) return {0, 0};
        return detail::DirectionField<Unused>(data_.store, data_.definition.options.unit_size)
            .get_direction(position, floor);
    }

    /// Fills `path` from `cell` to its goal, or in a range from the origin to `cell`. Returns `found` or `no_path`.
    /// The path's cost is that of its steps alone.
    template <detail::MapNode Node>
    Outcome path(std::type_identity_t<Node> cell, BasicPath<Node>& path) const {
        detail::PathClearGuard guard(path);
        const detail::NodeIndex index = find_cell(cell);
        if (index == detail::no_node) return Outcome::no_path;
        detail::write_field_path(data_.store, data_.penalties, index, data_.scale, path);
        return guard.dismiss();
    }

    /// The same, as a new path.
    Path path(Cell cell) const { return make_path(cell); }
    template <std::same_as<FloorCell> Node = FloorCell>
    FloorPath path(Node cell) const {
        return make_path(cell);
    }

    /// Every cell that the field reaches. On a LayeredMap, call `cells<FloorCell>()`.
    template <detail::MapNode Node = Cell>
    std::vector<Node> cells() const {
        if constexpr (std::same_as<Node, Cell>) require_planar_map();
        return is_built_.value ? detail::list_field_cells<Node>(data_.store) : std::vector<Node>();
    }

    /// The bytes that the field has allocated.
    std::size_t bytes_used() const { return data_.bytes_used() + workspace_.bytes_used(); }

private:
    static detail::FieldDefinition::Source to_source(Cell cell, detail::CostScale /*scale*/) {
        return {{cell.x, cell.y, 0}, 0};
    }
    static detail::FieldDefinition::Source to_source(FloorCell cell, detail::CostScale /*scale*/) { return {cell, 0}; }
    template <class Node>
    static detail::FieldDefinition::Source to_source(const BasicGoal<Node>& goal, detail::CostScale scale) {
        return {to_source(goal.cell, scale).node, scale.to_cost(goal.cost)};
    }

    template <class Map, class AnySource, class Rule>
    void build_field(detail::FieldKind kind, const Map& map, ListView<AnySource> sources, const Options& options,
                     double boldness, Rule& rule) {
        get_view(map).validate(options);
        detail::validate_field_options(kind, options);
        detail::FieldDefinition& definition = data_.definition;
        is_built_.value = false;
        definition.kind.value = detail::FieldKind::none;
        definition.sources.resize(sources.size());
        const detail::CostScale scale = detail::make_profile(options).get_scale();
        for (std::size_t i = 0; i < sources.size(); ++i) definition.sources[i] = to_source(sources[i], scale);
        definition.options = options;
        definition.boldness = boldness;
        definition.has_rule = detail::has_rule<Rule>;
        definition.kind.value = kind;
        data_.is_layered = detail::TopologyOf<Map>::is_layered;
        update_field(map, rule);
    }

    /// The field is empty until this has ended without throwing.
    template <class Map, class Rule>
    void update_field(const Map& map, Rule& rule) {
        const bool can_repair = std::exchange(is_built_.value, false);
        detail::FieldDriver(data_, workspace_, get_view(map)).update_field(rule, can_repair);
        is_built_.value = true;
    }

    GRIDWEND_INLINE void require_planar_map() const {
        if (GRIDWEND_UNLIKELY(data_.is_layered && is_built_.value)) {
            detail::raise_invalid_argument(
                "gridwend: the field was built on a LayeredMap: pass a FloorCell or a floor, or call "
                "cells<FloorCell>()");
        }
    }

    /// `no_node` out of reach.
    GRIDWEND_INLINE detail::NodeIndex find_plane_cell(Cell cell) const {
        if (!is_built_.value) return detail::no_node;
        const detail::NodeIndex index = data_.store.find(cell);
        return data_.store.costs[index] == detail::infinite_cost ? detail::no_node : index;
    }

    GRIDWEND_INLINE detail::NodeIndex find_cell(Cell cell) const {
        require_planar_map();
        return find_plane_cell(cell);
    }

    detail::NodeIndex find_cell(FloorCell cell) const {
        const bool is_in_plane = cell.y >= 0 && cell.y < Grid::side_limit && cell.floor >= 0 && cell.floor < 65535;
        return is_in_plane ? find_plane_cell(detail::to_plane_cell(cell)) : detail::no_node;
    }

    double get_cost(detail::NodeIndex index) const {
        return index == detail::no_node ? detail::get_infinity() : data_.scale.to_double(data_.store.costs[index]);
    }

    template <class Node>
    Node get_next(Node cell) const {
        const detail::NodeIndex index = find_cell(cell);
        if (index == detail::no_node) return cell;
        if (data_.store.has_plain_parent(index)) {
            const unsigned direction = data_.store.find_plain_parent(index);
            cell.x += detail::direction_x[direction];
            cell.y += detail::direction_y[direction];
            return cell;
        }
        const detail::NodeIndex parent = detail::select_parent(data_.store, index);
        return parent == detail::no_node ? cell : detail::get_field_node<Node>(data_.store, parent);
    }

    template <class Node>
    BasicPath<Node> make_path(Node cell) const {
        BasicPath<Node> result;
        path(cell, result);
        return result;
    }

    detail::FieldData data_;
    detail::FieldWorkspace workspace_;
    detail::ResetOnMove<bool> is_built_;
};

}  // namespace gridwend
