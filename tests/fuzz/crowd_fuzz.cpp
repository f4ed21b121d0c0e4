// Turns bytes into a map, unit types and a sequence of operations on a Crowd, and checks every tick.
#include <cstddef>
#include <cstdint>

#include "support/checked_crowd.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    support::Random random({data, size});
    const auto type = static_cast<support::MapType>(random.next_int(support::all_map_types.size()));
    support::run_random_crowd(random, type, random.next_bool(0.25) ? 48 : 20,
                              static_cast<int>(size / 2));  // A failed check throws.
    return 0;
}
