// Hashes the results of every engine and feature on seeded maps, and fails unless that gives the golden hash.
// It prints a hash for each part, so that comparing two platforms' output shows where they differ.
#include <algorithm>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <string_view>

#include "golden_hash.hpp"
#include "golden_part.hpp"

using namespace golden;

namespace {

std::uint64_t hash_part(const Part& part) {
    Hash hash;
    std::uint64_t seed = 0;
    for (const support::MapKind kind : support::all_map_kinds) {
        for (const Cell size : {Cell{13, 9}, part.large_size}) {
            for (const Moves moves : support::all_moves) {
                ++seed;
                Trial trial = {support::make_map(kind, size.x, size.y, seed), moves, support::Random(~seed), hash};
                for (int round = 0; round < part.round_count; ++round) part.run(trial);
            }
        }
    }
    return hash.get_value();
}

}  // namespace

int main() {
    // The order of registration depends on the compiler.
    std::ranges::sort(get_parts(), {}, [](const Part& part) { return std::string_view(part.name); });
    Hash total;
    for (const Part& part : get_parts()) {
        const std::uint64_t hash = hash_part(part);
        std::printf("%-18s 0x%016" PRIX64 "\n", part.name, hash);
        total.add_integer(hash);
    }
    std::printf("%-18s 0x%016" PRIX64 "\n", "total", total.get_value());
    if (total.get_value() == golden_hash) return 0;
    std::puts("The total differs from the hash in golden_hash.hpp.");
    return 1;
}
