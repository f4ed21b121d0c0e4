// Random edits, options and queries on one map, each checked against the oracle. The property tests draw them from a
// seed, and the fuzzer from its input.
#pragma once

#include <string>

#include "query_checker.hpp"

namespace support {

/// A random unit, with random values for the query options too.
UnitSpec make_random_query_unit(Random& random, const MapSpec& map);

/// A start and one or many goals, most of them traversable.
Query make_random_query(Random& random, const ReferenceGraph& graph);

/// Each `check_*` runs random queries, and returns the guarantee that was violated, or an empty string.
class QueryTrial {
public:
    QueryTrial(MapSpec map, Random& random);

    /// Applies a random edit to the map.
    void edit_map();

    /// Draws a unit and several queries. Each result must satisfy the oracle, and be the same in slices.
    std::string check_queries();

    /// Edits the map between slices. The result must be `grid_changed`, or correct for the final map.
    std::string check_edited_search();

private:
    std::string check_slices(const ReferenceGraph& graph, const Query& query, const QueryResult& expected);
    std::string check_interrupted_search(const ReferenceGraph& graph, const Query& query, const QueryResult& result);

    MapSpec map_;
    Random& random_;
    QueryRunner runner_{map_};
};

}  // namespace support
