// Compiles the bake methods once for the tests that compare all engines.
#include "every_engine.hpp"

#include <stdexcept>

namespace support {
using namespace gridwend;

BakedGrid bake_grid(const Grid& grid, Moves moves, BakeMethod method, std::pmr::memory_resource* memory) {
    BakeOptions options;
    options.method = method;
    return BakedGrid(grid, moves, options, memory);
}

EngineSet::EngineSet(const Grid& grid, Moves moves) : grid_(grid), moves_(moves) {
    for (const Engine engine : live_engines) results_.push_back({to_string(engine), Path()});
    for (const BakeMethod method : all_bake_methods) {
        bakes_.push_back(bake_grid(grid, moves, method));
        results_.push_back({std::string("baked ") + to_string(method), Path()});
    }
}

const std::vector<EngineResult>& EngineSet::find(Cell start, Cell goal) {
    auto result = results_.begin();
    for (const Engine engine : live_engines) finder_.find(grid_, start, goal, (result++)->path, {moves_, engine});
    for (const BakedGrid& baked : bakes_) {
        finder_.find(baked, start, goal, result->path);
        if (finder_.cost(baked, start, goal) != result->path.cost())
            throw std::logic_error(result->engine_name + ": cost() differs from the path's cost");
        ++result;
    }
    return results_;
}

}  // namespace support
