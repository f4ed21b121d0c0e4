// What a search keeps besides its node store, so that it can be suspended and resumed.
#pragma once

#include <cstddef>

#include "../support/cost.hpp"
#include "open_set.hpp"

namespace gridwend::detail {

struct SearchSettings {
    Cost bucket_width = 0;  // See OpenSet::reset.
    Cost cost_limit = cost_ceiling;
    bool is_limit_on_g = false;  // Otherwise it is on F, which stops sooner but needs an admissible heuristic.
    bool can_reopen = true;      // Whether a closed node may be improved. Buckets require it.
    TieBreak tie_break = TieBreak::newest_first;
    CostScale scale = {};  // For the observer's events.
};

struct SearchState {
    OpenSet open_set;
    SearchSettings settings;
    Cost limit_check_threshold = 0;  // The settings allow every edge to a lower F.
    NodeIndex goal_index = no_node;
    Cost goal_cost = infinite_cost;
    std::size_t expansion_count = 0;
    bool has_hit_cost_limit = false;

    explicit SearchState(std::pmr::memory_resource* memory) : open_set(memory) {}

    void reset(const SearchSettings& new_settings) {
        GRIDWEND_ASSERT(new_settings.can_reopen || new_settings.bucket_width == 0);
        open_set.reset(new_settings.bucket_width, new_settings.tie_break);
        settings = new_settings;
        limit_check_threshold = settings.can_reopen ? settings.cost_limit : 0;
        goal_index = no_node;
        goal_cost = infinite_cost;
        expansion_count = 0;
        has_hit_cost_limit = false;
    }

    /// Whether the settings allow the node `index` to be opened with these costs.
    template <NodeStore Store>
    GRIDWEND_NOINLINE bool check_limits(const Store& nodes, NodeIndex index, Cost g, Cost f) {
        const bool is_new = nodes.get_g(index) == infinite_cost;
        if (!settings.can_reopen && !is_new && nodes.is_closed(index)) return false;
        if ((settings.is_limit_on_g ? g : f) <= settings.cost_limit) return true;
        has_hit_cost_limit = has_hit_cost_limit || is_new;
        return false;
    }
};

}  // namespace gridwend::detail
