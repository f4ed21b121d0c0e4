// The smallest game: it finds one path, and fails unless its cost is correct.
#ifdef SINGLE_HEADER
#define GRIDWEND_WITH_IO
#include "gridwend.hpp"
#else
#include <gridwend/gridwend.hpp>
#endif

int main() {
    gridwend::Grid grid(10, 10);
    grid.fill({2, 5, 6, 1}, gridwend::wall);
    const gridwend::Path path = gridwend::find_path(grid, {6, 2}, {6, 8}, {gridwend::Moves::four});
    return path && path.cost() == 10 ? 0 : 1;
}
