// Editing a grid, beside a query on the same map.
#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

/// Each call changes the map: open ground becomes `terrain`, and the next pass turns it back.
void add_fill(const SceneSource& source, const char* name, int side, int terrain) {
    add_benchmark("edits", source, name, [=](State& state, const Scene& scene) {
        Grid grid = scene.grid;
        time_queries(state, scene.queries, [&](const Query& query) {
            const Cell at = query.start;
            const int other = grid.at(at) == terrain ? 1 : terrain;
            if (side == 1) return grid.set(at, other);
            grid.fill({at.x, at.y, side, side}, other);
            return true;
        });
        state.counters["bytes_per_cell"] = static_cast<double>(grid.bytes_used()) / grid.width() / grid.height();
    });
}

void add_edits() {
    for (const MapKind kind : {MapKind::open, MapKind::rooms, MapKind::caves, MapKind::noise}) {
        const SceneSource source = make_source(kind, 512);
        add_fill(source, "set_wall", 1, wall);
        add_fill(source, "set_mud", 1, 3);
        add_fill(source, "fill_8x8", 8, wall);
        add_fill(source, "fill_128x128", 128, wall);
        add_both_engines("edits", source, "query_", Moves::eight);
    }
}

const Registration edits_registration(add_edits);

}  // namespace
}  // namespace bench
