// Turns bytes into a map of any type and a sequence of edits, repairs and queries on its SearchIndex, and checks each
// result against the oracle.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/index_trial.hpp"

using namespace support;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Random random({data, size});
    const auto type = static_cast<MapType>(random.next_int(all_map_types.size()));
    // Most maps have a few tiles, which is fast.
    const int max_side = random.next_bool(0.1) ? 70 : 36;
    IndexTrial trial = random.next_bool(0.15) ? IndexTrial(64, random)
                                              : IndexTrial(make_random_map_spec(random, type, max_side), random);
    for (int step = 0; step < 24 && random.has_bytes(); ++step) {
        std::string violation;
        switch (random.next_int(8)) {
            case 0: violation = trial.check_edited_search(); break;
            case 1:
            case 2: violation = trial.check_queries(); break;
            case 3:
            case 4: trial.apply_edits(); break;
            default: trial.edit_map();
        }
        if (!violation.empty()) {
            static_cast<void>(std::fprintf(stderr, "%s\n", violation.c_str()));
            std::abort();
        }
    }
    return 0;
}
