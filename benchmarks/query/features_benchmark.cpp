// Each query feature beside a plain query, with both engines.
#include "query/features.hpp"

namespace bench {
using namespace gridwend;

namespace {

void time_feature(State& state, const Scene& scene, const Feature& feature, Engine engine) {
    QueryContext context(scene.grid, engine);
    feature.prepare(context);
    // A feature may look quick only because its queries fail early, so the share that succeeds is shown too.
    double found = 0;
    for (const Query& query : scene.queries) found += feature.run(context, query) == Outcome::found ? 1 : 0;
    state.counters["found"] = found / static_cast<double>(scene.queries.size());
    time_queries(state, scene.queries, [&](const Query& query) { return feature.run(context, query); });
}

void add_features() {
    for (const int side : {64, 1024}) {
        for (const Feature& feature : get_features()) {
            for (const Engine engine : {Engine::automatic, Engine::astar}) {
                const std::string name = feature.name + std::string(engine == Engine::astar ? "/astar" : "/automatic");
                add_benchmark("features", make_source(MapKind::caves, side), name,
                              [=](State& state, const Scene& scene) { time_feature(state, scene, feature, engine); });
            }
        }
    }
}

const Registration features_registration(add_features);

}  // namespace
}  // namespace bench
