// Must not compile where RESULT_TYPE is an integer or an enum, either of which could be a flag or a cost.
#include <gridwend/pathfinder.hpp>

enum Danger { safe = 0, fire = 50 };

gridwend::Path find_with_rule(const gridwend::Grid& grid) {
    return gridwend::find_path(grid, {0, 0}, {1, 1}, {}, [](gridwend::Cell, gridwend::Cell) { return RESULT_TYPE{}; });
}
