// Each query feature as one call, for the benchmarks that time them all.
#pragma once

#include <vector>

#include "support/harness.hpp"

namespace bench {

/// What a game keeps between queries.
struct QueryContext {
    explicit QueryContext(const gridwend::Grid& map, gridwend::Engine engine = gridwend::Engine::automatic);

    const gridwend::Grid& grid;
    gridwend::Options options;
    gridwend::Pathfinder finder;
    gridwend::Path path;
    std::vector<gridwend::Cell> goals;
};

struct Feature {
    const char* name;
    /// Sets the options and the goals, outside the timed part.
    void (*prepare)(QueryContext&);
    gridwend::Outcome (*run)(QueryContext&, const Query&);
};

const std::vector<Feature>& get_features();

}  // namespace bench
