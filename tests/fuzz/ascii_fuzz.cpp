// Fuzzes the ASCII reader, and draws and rereads whatever it accepts.
#include <gridwend/io/ascii.hpp>

#include "reader_invariants.hpp"

using namespace gridwend;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Legend standard = Legend::standard();
    static const Legend no_spaces = Legend().set('0', 1).set('1', wall).set('\xDB', 200).set_start('@');
    for (const Legend* legend : {&standard, &no_spaces}) {
        const auto read = [&](std::string_view text) -> ReadResult<Grid> {
            ReadResult<AsciiMap> map = read_ascii(text, *legend);
            if (!map) return map.error();
            fuzz::require(!map->start || map->grid.at(*map->start) == 1, "the start is on its terrain");
            fuzz::require(!map->goal || map->grid.at(*map->goal) == 1, "the goal is on its terrain");
            return std::move(map->grid);
        };
        const ReadResult<Grid> grid = fuzz::read_and_check(fuzz::to_text(data, size), read);
        if (!grid) continue;
        const auto redrawn = read_ascii(draw_ascii(*grid, {}, *legend), *legend, {.header_line_count = 0});
        fuzz::require(redrawn && fuzz::is_same_grid(*grid, redrawn->grid), "a drawing reads back as its grid");
    }
    return 0;
}
