// Turns bytes into a map of any type, edits, options and path queries, and checks each result against the oracle.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/query_trial.hpp"

using namespace support;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Random random({data, size});
    const auto type = static_cast<MapType>(random.next_int(all_map_types.size()));
    // Most maps are small, which is fast. Some are wider than a 64-bit word.
    const int max_side = random.next_bool(0.1) ? 72 : 20;
    QueryTrial trial(make_random_map_spec(random, type, max_side), random);
    for (int step = 0; step < 12 && random.has_bytes(); ++step) {
        std::string violation;
        switch (random.next_int(4)) {
            case 0: trial.edit_map(); break;
            case 1: violation = trial.check_edited_search(); break;
            default: violation = trial.check_queries();
        }
        if (!violation.empty()) {
            static_cast<void>(std::fprintf(stderr, "%s\n", violation.c_str()));
            std::abort();
        }
    }
    return 0;
}
