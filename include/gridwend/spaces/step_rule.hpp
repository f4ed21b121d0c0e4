// Evaluates a game's step rule: `rule(from, to)` returns a bool, an extra cost, or `forbidden`.
#pragma once

#include <concepts>
#include <type_traits>

#include "topology.hpp"

namespace gridwend::detail {

/// The default rule argument. It costs nothing.
struct NoRule {
    template <class Node>
    GRIDWEND_INLINE constexpr bool operator()(const Node& /*from*/, const Node& /*to*/) const {
        return true;
    }
};

/// The return type is checked in `call_rule`, where the error can say what to write.
template <class Rule, class Node>
concept StepRule = std::invocable<Rule&, Node, Node>;

template <class Rule>
inline constexpr bool has_rule = !std::same_as<std::remove_cvref_t<Rule>, NoRule>;

/// What the rule adds to one cell's step, or `infinite_cost` if it forbids it. Never negative, so heuristics stay
/// admissible.
template <class Node, StepRule<Node> Rule>
GRIDWEND_INLINE Cost call_rule(Rule& rule, Node from, Node to, CostScale scale) {
    using Result = std::remove_cvref_t<std::invoke_result_t<Rule&, Node, Node>>;
    if constexpr (std::same_as<Result, bool>) {
        return rule(from, to) ? 0 : infinite_cost;
    } else if constexpr (std::floating_point<Result>) {
        const auto extra_cost = static_cast<double>(rule(from, to));
        if (to_bits(extra_cost) == 0) return 0;
        return is_unbounded(extra_cost) ? infinite_cost : scale.to_step_cost("a step rule's cost", extra_cost);
    } else {
        static_assert(false,
                      "a step rule must return bool or a floating-point cost: write `return (flags & mask) != 0;` or "
                      "`return bool(x);` for a flag, and `return double(x);` for a cost");
    }
}

/// The most restrictive result over the cells of the footprint.
template <Topology T, StepRule<typename T::Node> Rule>
GRIDWEND_INLINE Cost call_rule_on_footprint(const T& topology, Rule& rule, Cell from, Cell to) {
    const CostScale scale = topology.get_scale();
    const int size = topology.get_unit_size();
    if (size == 1) return call_rule(rule, topology.to_node(from), topology.to_node(to), scale);
    const auto get_footprint_node = [&](Cell corner, int dx, int dy) {
        const Cell local = topology.to_floor_cell(corner);
        const Cell cell = topology.get_floor(corner).get_geometry().wrap_cell({local.x + dx, local.y + dy});
        return topology.to_node({cell.x, cell.y + (corner.y - local.y)});
    };
    Cost extra_cost = 0;
    for (int i = 0; i < size * size && extra_cost != infinite_cost; ++i) {
        const auto from_node = get_footprint_node(from, i % size, i / size);
        const auto to_node = get_footprint_node(to, i % size, i / size);
        // Only a unit that leaves a blocked start can overhang the map.
        if (topology.contains(from_node) && topology.contains(to_node))
            extra_cost = max_value(extra_cost, call_rule(rule, from_node, to_node, scale));
    }
    return extra_cost;
}

/// Whether the rule allows one of the two orthogonal detours of a diagonal step, where `Moves` needs an open side.
template <Topology T, StepRule<typename T::Node> Rule>
GRIDWEND_INLINE bool has_allowed_detour(const T& topology, Rule& rule, Cell from, Cell to) {
    const Moves moves = topology.get_floor(from).get_model().get_moves();
    if (moves == Moves::eight_squeeze) return true;
    for (const Cell side : {Cell{to.x, from.y}, Cell{from.x, to.y}}) {
        if ((moves == Moves::eight || topology.is_traversable(side)) &&
            call_rule_on_footprint(topology, rule, from, side) != infinite_cost &&
            call_rule_on_footprint(topology, rule, side, to) != infinite_cost)
            return true;
    }
    return false;
}

/// What the rule adds to an edge of the topology, or `infinite_cost` if it forbids it.
template <Topology T, StepRule<typename T::Node> Rule>
GRIDWEND_INLINE Cost get_extra_cost(const T& topology, Rule& rule, Cell from, Cell to, unsigned direction) {
    if constexpr (!has_rule<Rule>) return 0;
    const Cost extra_cost = call_rule_on_footprint(topology, rule, from, to);
    if (extra_cost == infinite_cost || !is_diagonal(direction)) return extra_cost;
    return has_allowed_detour(topology, rule, from, to) ? extra_cost : infinite_cost;
}

/// A type-erased reference to a rule, so that an engine is compiled once for all of a game's rules.
template <Topology T>
class RuleReference {
public:
    static constexpr bool is_present = true;

    /// `rule` is an object, such as a pointer to a function, and it and `topology` outlive the reference.
    template <StepRule<typename T::Node> Rule>
    RuleReference(const T& topology, Rule& rule)
        : topology_(&topology),
          rule_(&rule),
          evaluate_([](const T& graph, void* object, Cell from, Cell to, unsigned d) {
              return get_extra_cost(graph, *static_cast<Rule*>(object), from, to, d);
          }) {}

    /// See `get_extra_cost`.
    GRIDWEND_INLINE Cost operator()(Cell from, Cell to, unsigned direction) const {
        return evaluate_(*topology_, rule_, from, to, direction);
    }

private:
    const T* topology_;
    void* rule_;
    Cost (*evaluate_)(const T&, void*, Cell, Cell, unsigned);
};

/// Takes the place of a RuleReference where there is no rule.
struct NoRuleReference {
    static constexpr bool is_present = false;
    GRIDWEND_INLINE constexpr Cost operator()(Cell /*from*/, Cell /*to*/, unsigned /*direction*/) const { return 0; }
};

/// A RuleReference or a NoRuleReference.
template <class Reference>
concept AnyRuleReference = requires { Reference::is_present; };

/// Returns `function(reference)`, with the reference that suits `rule`.
template <Topology T, StepRule<typename T::Node> Rule, class Function>
GRIDWEND_INLINE decltype(auto) with_rule_reference(const T& topology, Rule& rule, const Function& function) {
    if constexpr (has_rule<Rule>) {
        // The wrapper is a mutable object, whether the rule is a function or a const object.
        auto wrapper = [&rule](typename T::Node from, typename T::Node to) { return rule(from, to); };
        return function(RuleReference<T>(topology, wrapper));
    } else {
        return function(NoRuleReference{});
    }
}

}  // namespace gridwend::detail
