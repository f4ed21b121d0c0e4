// The events that an observer of a search receives.
#pragma once

#include <cstdint>
#include <optional>

#include "../support/enum_name.hpp"

namespace gridwend {

/// What happened to a node.
enum class NodeChange : std::uint8_t {
    opened,    ///< Reached for the first time, and put in the open set.
    improved,  ///< Reached again more cheaply, and given a new parent.
    closed,    ///< Taken from the open set to be expanded.
};

/// The change's name, such as "opened".
constexpr const char* to_string(NodeChange change) {
    return detail::get_enum_name(change, {"opened", "improved", "closed"});
}

/// One step of a search. An observer is anything that can be called with one.
template <class Node>
struct SearchEvent {
    NodeChange change;
    Node node;
    double g;                    ///< The cost from the start.
    double h;                    ///< The heuristic estimate of the cost to the goal.
    double f;                    ///< G plus H.
    std::optional<Node> parent;  ///< Empty for the start.
};

/// Stands for no observer, and costs nothing.
struct NoObserver {
    template <class Node>
    void operator()(const SearchEvent<Node>& /*event*/) const {}
};

namespace detail {
inline constexpr const NoObserver* no_observer = nullptr;
}  // namespace detail

}  // namespace gridwend
