// A random distance field on a map of any type, and checks of it against the oracle and against a new build.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <gridwend/distance_field.hpp>

#include "map_instance.hpp"
#include "reference_graph.hpp"

namespace support {

enum class FieldType { goals, range, flee };

struct FieldSpec {
    FieldType type = FieldType::goals;
    UnitSpec unit = {};
    std::vector<gridwend::FloorGoal> sources = {};  // A range uses the first.
};

inline FieldSpec make_random_field_spec(Random& random, const MapSpec& map, FieldType type) {
    FieldSpec spec{type, make_random_unit_spec(random, map)};
    gridwend::Options& options = spec.unit.options;
    if (random.next_bool(0.1)) spec.unit.set_terrain_cost(random.pick({1, 2, 3}), 0);
    if (random.next_bool(0.2)) options.max_cost = random.pick({0.0, 3.0, 11.37, 40.21});
    if (type != FieldType::range && random.next_bool(0.3)) {
        options.goal_radius = random.pick({0.5, 1.0, 1.5, 2.9, 7.0, 100.0});
        options.requires_line_of_sight = random.next_bool(0.3);
    }
    const bool has_start_costs = type == FieldType::goals && random.next_bool(0.3);
    for (int count = random.pick({1, 1, 2, 3, 12}); count > 0; --count) {
        const Node node = pick_node(map, random);
        spec.sources.emplace_back(node, has_start_costs ? random.pick({0.0, 1.0, 2.5, 9.0, 2000.0}) : 0);
    }
    return spec;
}

/// Calls `visitor(map)` or `visitor(map, rule)`.
template <class Visitor>
void visit_with_rule(const MapInstance& instance, const UnitSpec& unit, const Visitor& visitor) {
    instance.visit([&](const auto& map) { unit.rule ? visitor(map, RuleAdapter{&unit.rule}) : visitor(map); });
}

inline void build_field(gridwend::DistanceField& field, const MapInstance& instance, const FieldSpec& spec) {
    visit_with_rule(instance, spec.unit, [&](const auto& map, auto... rule) {
        std::vector<NodeOf<decltype(map)>> nodes;
        std::vector<gridwend::BasicGoal<NodeOf<decltype(map)>>> goals;
        for (const auto& source : spec.sources)
            goals.emplace_back(nodes.emplace_back(to_map_node(map, source.cell)), source.cost);
        switch (spec.type) {
            case FieldType::goals: return field.build(map, goals, spec.unit.options, rule...);
            case FieldType::range: return field.build_range(map, nodes.front(), spec.unit.options, rule...);
            case FieldType::flee: return field.build_flee(map, nodes, spec.unit.options, 1.6, rule...);
        }
    });
}

inline void apply_edits(gridwend::DistanceField& field, const MapInstance& instance, const FieldSpec& spec) {
    visit_with_rule(instance, spec.unit, [&](const auto& map, auto... rule) { field.apply_edits(map, rule...); });
}

/// Describes the first difference; empty if there is none.
inline std::string compare_fields(const gridwend::DistanceField& actual, const gridwend::DistanceField& expected) {
    const std::vector<Node> nodes = expected.cells<Node>();
    for (const Node node : nodes) {
        if (actual.cost(node) != expected.cost(node)) return "the cost differs at " + to_string(node);
        if (actual.next(node) != expected.next(node)) return "next differs at " + to_string(node);
    }
    return actual.cells<Node>() == nodes ? "" : "cells differs";
}

/// Checks that each step of `next` is legal, and that paths end and cost what their steps cost.
inline std::string check_field_paths(const gridwend::DistanceField& field, const ReferenceGraph& graph,
                                     FieldType type) {
    const std::vector<Node> nodes = field.cells<Node>();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Node node = nodes[i], next = field.next(node);
        const double step_cost =
            type == FieldType::range ? graph.get_step_cost(next, node) : graph.get_step_cost(node, next);
        if (next != node && step_cost == infinity) return "next is illegal at " + to_string(node);
        if (next != node && type != FieldType::flee && !is_same_cost(field.cost(next) + step_cost, field.cost(node)))
            return "next is not optimal at " + to_string(node);
        if (i % (nodes.size() / 8 + 1) != 0) continue;
        std::size_t step_count = 0;
        for (Node end = node; field.next(end) != end; end = field.next(end)) {
            if (++step_count > nodes.size()) return "next has a cycle from " + to_string(node);
        }
        const gridwend::FloorPath path = field.path(node);
        const Node root = type == FieldType::range ? path.front() : path.back();
        if ((type == FieldType::range ? path.back() : path.front()) != node || field.next(root) != root ||
            !is_same_cost(graph.get_path_cost(to_nodes(path)), path.cost()))
            return "the path is wrong from " + to_string(node);
    }
    return "";
}

/// The expected cost of each node in a field of goals or a range, before `max_cost`. Where visibility is ambiguous,
/// `sees_ambiguous` decides it.
inline std::vector<double> compute_field_costs(const ReferenceGraph& graph, const FieldSpec& spec,
                                               bool sees_ambiguous) {
    if (spec.type == FieldType::range) return graph.compute_costs_from(spec.sources.front().cell);
    std::vector<double> costs(graph.get_node_count(), infinity);
    for (std::size_t i = 0; i < costs.size(); ++i) {
        for (const auto& [goal, cost] : spec.sources) {
            if (cost >= costs[i] || !graph.is_within_goal_radius(graph.get_node(i), goal)) continue;
            const Visibility visibility = spec.unit.options.requires_line_of_sight
                                              ? graph.get_visibility(graph.get_node(i), goal)
                                              : Visibility::visible;
            if (visibility == Visibility::visible || (sees_ambiguous && visibility == Visibility::ambiguous))
                costs[i] = cost;
        }
    }
    return graph.compute_costs_to_sources(costs);
}

/// Describes the first violation; empty if there is none.
inline std::string check_field(const gridwend::DistanceField& field, const MapSpec& map, const FieldSpec& spec) {
    const ReferenceGraph graph(map, spec.unit);
    if (spec.type == FieldType::flee) return check_field_paths(field, graph, spec.type);
    const std::vector<double> upper = compute_field_costs(graph, spec, false);
    const std::vector<double> lower =
        spec.unit.options.requires_line_of_sight ? compute_field_costs(graph, spec, true) : upper;
    const double max_cost = spec.unit.options.max_cost;
    for (std::size_t i = 0; i < upper.size(); ++i) {
        const double actual = field.cost(graph.get_node(i));
        const auto apply_limit = [&](double cost) { return cost <= max_cost * (1 + 1e-12) ? cost : infinity; };
        if (!is_same_cost(actual, std::clamp(actual, apply_limit(lower[i]), apply_limit(upper[i])))) {
            return "the cost at " + to_string(graph.get_node(i)) + " is " + std::to_string(actual) + ", expected " +
                   std::to_string(upper[i]);
        }
    }
    return check_field_paths(field, graph, spec.type);
}

}  // namespace support
