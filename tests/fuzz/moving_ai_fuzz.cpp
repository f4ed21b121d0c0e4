// Fuzzes the readers of Moving AI maps and scenarios.
#include <gridwend/io/moving_ai.hpp>

#include "reader_invariants.hpp"

using namespace gridwend;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Legend legend = Legend::moving_ai();
    const std::string_view text = fuzz::to_text(data, size);
    const auto read = [](std::string_view map) { return read_moving_ai_map(map, legend); };
    static_cast<void>(fuzz::read_and_check(text, read));
    // After a valid header, so that the rows are reached without a corpus.
    static_cast<void>(fuzz::read_and_check("type octile\nheight 2\nwidth 3\nmap\n" + std::string(text), read));

    const ReadResult<std::vector<ScenarioQuery>> queries = read_moving_ai_scenario(text);
    if (!queries) {
        fuzz::check_error(queries.error(), text);
        return 0;
    }
    for (const ScenarioQuery& query : *queries) {
        fuzz::require(query.cost >= 0 && query.matches(query.cost), "a cost is a number that matches itself");
        for (const Cell cell : {query.start, query.goal}) {
            fuzz::require(cell.x >= 0 && cell.y >= 0, "a cell is not negative");
            fuzz::require(query.map_width == 0 || (cell.x < query.map_width && cell.y < query.map_height),
                          "a cell is on its map");
        }
    }
    return 0;
}
