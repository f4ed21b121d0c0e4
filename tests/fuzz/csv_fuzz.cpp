// Fuzzes the CSV reader, with each kind of legend.
#include <gridwend/io/csv.hpp>

#include "reader_invariants.hpp"

using namespace gridwend;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const TileLegend costs = TileLegend::costs();
    static const TileLegend blanks = TileLegend::empty_is_wall().set_named("", 1).set_named("x", wall);
    static const TileLegend exported = TileLegend::empty_is_floor(TileIds::tiled_export).set(4, 9).set_named("a", 2);
    static const TileLegend tmx = TileLegend::empty_is_floor(TileIds::tmx);
    const std::string_view text = fuzz::to_text(data, size);
    for (const TileLegend* legend : {&costs, &blanks, &exported, &tmx}) {
        static_cast<void>(fuzz::read_and_check(text, [&](std::string_view csv) { return read_csv(csv, *legend); }));
    }
    const CsvFormat format = {.has_header = size % 2 == 0, .has_index = size % 3 == 0, .has_digit_rows = size % 5 == 0};
    static_cast<void>(fuzz::read_and_check(text, [&](std::string_view csv) { return read_csv(csv, blanks, format); }));
    return 0;
}
