// Reads a layer of tiles in CSV, as Tiled, LDtk, pandas and spreadsheets save it.
#pragma once

#include <memory_resource>
#include <string_view>

#include "../grid.hpp"
#include "detail/csv_fields.hpp"
#include "detail/csv_layout.hpp"
#include "detail/csv_table.hpp"
#include "detail/text.hpp"
#include "file.hpp"
#include "result.hpp"
#include "tile_legend.hpp"

namespace gridwend {

/// Reads a record of tiles for each row. `format` states whether there are labels, or rows with no separator.
inline ReadResult<Grid> read_csv(std::string_view text, const TileLegend& legend, const CsvFormat& format,
                                 std::pmr::memory_resource* memory = nullptr) {
    using namespace detail::io;
    const Source source(text);
    const auto records = split_records(source);
    if (!records) return records.error();
    const auto layout = CsvLayoutDetector(source, legend, format).detect_layout(*records);
    if (!layout) return layout.error();
    return CsvTable(source, legend, *layout).read_grid(memory);
}

/// Reads a record of tiles for each row, separated by commas, semicolons, tabs or spaces.
inline ReadResult<Grid> read_csv(std::string_view text, const TileLegend& legend,
                                 std::pmr::memory_resource* memory = nullptr) {
    return read_csv(text, legend, CsvFormat{}, memory);
}

}  // namespace gridwend
