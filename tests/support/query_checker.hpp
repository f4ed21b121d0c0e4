// Checks a query's result against the oracle, for every option.
#pragma once

#include <span>
#include <string>

#include "query_runner.hpp"
#include "reference_graph.hpp"

namespace support {

/// The guarantee that `result` violates under the options of `graph`'s unit; empty if there is none.
std::string find_violation(const ReferenceGraph& graph, const Query& query, const QueryResult& result);

/// The footprint distance from `node` to the nearest of the `goals` that are on the map.
double get_goal_distance(const ReferenceGraph& graph, Node node, std::span<const Node> goals);

/// The map, options, query and result, for failure messages.
std::string describe_query(const ReferenceGraph& graph, const Query& query, const QueryResult& result);

}  // namespace support
