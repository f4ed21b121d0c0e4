// Runs path queries on any map type behind one interface, so that the library's templates are compiled once.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <gridwend/path.hpp>

#include "map_spec.hpp"

namespace support {

struct Query {
    Node start;
    std::vector<Node> goals;
};

/// A path of any map type, with the finder's statistics.
struct QueryResult {
    gridwend::Outcome outcome;
    std::vector<Node> nodes;
    double cost;
    std::size_t goal_index;
    std::size_t expansion_count;
    gridwend::Engine engine;
};

/// Owns the library's map object and one Pathfinder. It refers to the spec's grids, and so sees their edits.
class QueryRunner {
public:
    explicit QueryRunner(const MapSpec& map);
    explicit QueryRunner(const MapSpec&& map) = delete;
    ~QueryRunner();

    /// Calls `find` for one goal, else `find_nearest`.
    QueryResult find(const Query& query, const UnitSpec& unit = {});

    /// Calls `start` or `start_nearest`. `unit` must outlive the search.
    gridwend::Outcome start(const Query& query, const UnitSpec& unit);
    gridwend::Outcome advance(std::size_t work);
    QueryResult get_sliced_result() const;

    /// Calls `trace` on the first goal, and appends each closed node to `closed_nodes`.
    QueryResult trace(const Query& query, const UnitSpec& unit, std::vector<Node>& closed_nodes);

    std::vector<Node> get_neighbors(Node node, const gridwend::Options& options) const;
    double get_distance(Node a, Node b) const;

    /// The bytes that the Pathfinder has allocated.
    std::size_t get_bytes_used() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// One query with a new runner.
QueryResult run_query(const MapSpec& map, const Query& query, const UnitSpec& unit = {});

}  // namespace support
