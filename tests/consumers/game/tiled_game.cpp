// The smallest game that uses the editor formats: it reads a compressed Tiled layer, and fails unless that is correct.
#ifdef SINGLE_HEADER
#define GRIDWEND_WITH_EDITOR_FORMATS
#include "gridwend.hpp"
#else
#include <gridwend/io/tiled.hpp>
#endif

int main() {
    const auto grid =
        gridwend::read_tmx(R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<layer name="walls" width="2" height="1"><data encoding="base64" compression="zlib">eJxjYGBgYARiAAAMAAI=</data></layer></map>)",
                           gridwend::TileLegend::empty_is_floor(gridwend::TileIds::tmx));
    return grid && grid->at({0, 0}) == 1 && grid->at({1, 0}) == gridwend::wall ? 0 : 1;
}
