// Turns bytes into a map of any type and a sequence of builds, edits and repairs, and checks the distance field and the
// regions against the oracle after each.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "support/field_scenario.hpp"
#include "support/regions_check.hpp"

using namespace support;

namespace {

void abort_on_violation(const std::string& violation) {
    if (violation.empty()) return;
    static_cast<void>(std::fprintf(stderr, "%s\n", violation.c_str()));
    std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Random random({data, size});
    const auto type = static_cast<MapType>(random.next_int(all_map_types.size()));
    // Most maps are small, which is fast. Some are wider than a tile of the regions.
    MapSpec map = make_random_map_spec(random, type, random.next_bool(0.1) ? 72 : 24);
    const MapInstance instance(map);
    const UnitSpec regions_unit = make_random_regions_unit(random, map);
    std::optional<gridwend::Regions> regions;
    instance.visit([&](const auto& typed_map) { regions.emplace(typed_map, regions_unit.options); });

    gridwend::DistanceField field, expected;
    FieldSpec spec;
    for (int step = 0; step < 16 && random.has_bytes(); ++step) {
        switch (step == 0 ? 0 : random.next_int(8)) {
            case 0:
                spec = make_random_field_spec(random, map, static_cast<FieldType>(random.next_int(3)));
                spec.unit.options.allow_blocked_start = random.next_bool(0.15);
                build_field(field, instance, spec);
                if (!spec.unit.options.allow_blocked_start) abort_on_violation(check_field(field, map, spec));
                break;
            case 1: abort_on_violation(check_regions(*regions, map, regions_unit, random)); break;
            case 2: apply_random_edit(map, random); break;
            case 3: field = gridwend::DistanceField(field); break;
            default:
                apply_random_edit(map, random);
                apply_edits(field, instance, spec);
                build_field(expected, instance, spec);
                abort_on_violation(compare_fields(field, expected));
        }
    }
    return 0;
}
