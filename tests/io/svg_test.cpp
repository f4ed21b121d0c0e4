// SVG pictures: what they show, how large they are, and that text stays text.
#include <gridwend/gridwend.hpp>
#include <gridwend/io/svg.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend;

namespace {
bool contains_text(const Svg& svg, const char* text) { return svg.str().find(text) != std::string::npos; }
}  // namespace

TEST_CASE("a small picture has its walls, path, scores and field") {
    Grid grid(3, 2);
    grid.fill({1, 1, 2, 1}, wall);
    Recorder search;
    Path path;
    Pathfinder().trace(grid, {0, 1}, {2, 0}, path, search);
    DistanceField field;
    field.build(grid, Cell{2, 0});
    CHECK(contains_text(Svg(grid), "M100 100h200v100h-200z"));
    CHECK(contains_text(Svg(grid).path(path), "50 150,50 50,250 50"));
    CHECK(contains_text(Svg(grid).search(search), ">G 3<"));
    CHECK_FALSE(contains_text(Svg(grid).search(search, 1), ">G 3<"));
    CHECK(contains_text(Svg(grid).field(field), ">3<"));
    CHECK(contains_text(Svg(Grid()).search(search).field(field).path(path), "</svg>"));
}

TEST_CASE("a title cannot be markup or malformed UTF-8") {
    CHECK(contains_text(Svg(Grid(2, 2)).title("<a>&\"\x01\xFF\xC3\xA9"),
                        "<title>&lt;a&gt;&amp;&quot;  \xC3\xA9</title>"));
}

TEST_CASE("a large map makes a small file") {
    CHECK(Svg(support::make_map(support::MapKind::caves, 1024, 1024, 1)).str().size() < 150000);
    CHECK(Svg(support::make_map(support::MapKind::noise, 1024, 1024, 1)).str().size() < 1000000);
}

TEST_CASE("hexagons are drawn in each layout, and a path breaks at a seam") {
    Grid grid(4, 2);
    grid.set({1, 1}, wall);
    CHECK(contains_text(Svg(HexMap(grid, HexLayout::odd_rows)), "d=\"M200 87l50 29l0 58l-50 29l-50 -29l0 -58z\""));
    CHECK(contains_text(Svg(HexMap(grid, HexLayout::even_rows)), "d=\"M150 87l50 29"));
    CHECK(contains_text(Svg(HexMap(grid, HexLayout::odd_columns)), "d=\"M87 200l29 50l58 0"));
    CHECK(contains_text(Svg(HexMap(grid, HexLayout::even_columns)), "d=\"M87 150l29 50"));
    CHECK(contains_text(Svg(HexMap(grid, HexLayout::odd_rows)).path({{0, 0}, {0, 1}}), "\"50 58,100 145\""));
    const Svg wrapped = Svg(WrappedMap(grid, Wrap::x)).path({{0, 0}, {3, 0}});
    CHECK(contains_text(wrapped, "\"50 50,-50 50\""));
    CHECK(contains_text(wrapped, "\"450 50,350 50\""));
}
