// Lazy evaluation of a step rule for jump point search (after Dellin and Srinivasa's LazySP, 2016): search without the
// rule, check the path, and search again with the rule applied around each step that it changed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../spaces/step_rule.hpp"
#include "zoned_expander.hpp"

namespace gridwend::detail {

enum class RuleCheck : std::uint8_t {
    passed,       ///< The path is optimal with the rule too.
    zones_added,  ///< Search again.
    too_dense,    ///< The rule changes too many steps for lazy evaluation to be faster than A*.
};

class RuleZones {
public:
    explicit RuleZones(std::pmr::memory_resource* memory) : boxes_(memory) {}

    void clear() { boxes_.clear(); }

    /// In the plane's coordinates.
    ListView<Box> get_boxes() const { return boxes_; }

    /// Evaluates the rule on each step of `cells` to which the search did not apply it.
    template <Topology T>
    RuleCheck check_path(const T& topology, const RuleReference<T>& rule, ListView<Cell> cells) {
        constexpr std::size_t max_new_zones = 5;
        const std::size_t old_count = boxes_.size();
        for (std::size_t i = 1; i < cells.size(); ++i) {
            const Cell from = cells[i - 1];
            const Cell to = cells[i];
            if (topology.get_distance_squared(from, to) > 2 || ZoneList{boxes_}.contains(from)) continue;
            const bool is_straight = from.x == to.x || from.y == to.y;
            if (rule(from, to, is_straight ? east : south_east) == 0) continue;
            if (boxes_.size() == min_value(old_count + max_new_zones, max_rule_zones)) return RuleCheck::too_dense;
            boxes_.push_back(make_zone(topology, from));
        }
        return boxes_.size() == old_count ? RuleCheck::passed : RuleCheck::zones_added;
    }

    std::size_t bytes_used() const { return boxes_.bytes_used(); }

private:
    /// Wide enough to hold every step onto the cell whose entry the rule changes.
    template <Topology T>
    static Box make_zone(const T& topology, Cell cell) {
        const int radius = topology.get_unit_size() + 1;
        const int top = get_floor_offset(topology, cell);
        const int bottom = top + topology.get_floor(cell).get_extent().y - 1;
        return {{max_value(cell.x - radius, 0), max_value(cell.y - radius, top)},
                {cell.x + radius, min_value(cell.y + radius, bottom)}};
    }

    Buffer<Box> boxes_;
};

}  // namespace gridwend::detail
