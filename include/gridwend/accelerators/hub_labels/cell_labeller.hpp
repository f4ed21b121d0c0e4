// Computes one cell's hub label from the labels of its direct-h-reachable subgoals.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "subgoal_labels.hpp"

namespace gridwend::detail {

/// It is fastest if each cell is adjacent to the previous one.
template <AnyMovementModel Model>
class CellLabeller {
public:
    CellLabeller(const SubgoalLabels<Model>& labels, std::pmr::memory_resource* memory)
        : labels_(labels),
          slots_(memory),
          distances_(slots_, labels.get_subgoals().size()),
          hubs_(memory),
          dominating_hubs_(memory) {
        hubs_.resize(labels.get_subgoals().size() + std::size_t{1});
        dominating_hubs_.fill_bytes(labels.get_subgoals().size(), 0);
    }

    /// The mean work to connect one cell to the subgoal graph and merge the labels, as a SubgoalLabels query does.
    std::uint64_t get_mean_merge_work() const { return merge_work_ / max_value<std::uint64_t>(cell_count_, 1); }

    /// Calls `visitor` with each entry of the label, and returns the work done.
    template <std::invocable<HubEntry> Visitor>
    std::uint64_t for_each_entry(Cell cell, const Visitor& visitor) {
        std::size_t hub_count = 0;
        std::uint64_t work = 0;
        work += 4 * labels_.for_each_connected_label(cell, [&](ListView<HubEntry> label, HubDistance distance) {
            for (const HubEntry entry : label) {
                hubs_[hub_count] = entry.hub;
                hub_count += static_cast<std::size_t>(!distances_.contains(entry.hub));
                distances_.insert({entry.hub, entry.tree_node, entry.distance + distance});
            }
            work += 10 + 2 * label.size();
        });
        merge_work_ += work;
        ++cell_count_;
        for (std::size_t i = 0; i < hub_count; ++i) {
            if (!is_dominated(hubs_[i], cell, work)) visitor(distances_.get_entry(hubs_[i]));
        }
        for (std::size_t i = 0; i < hub_count; ++i) distances_.erase(hubs_[i]);
        return work + 10 * hub_count;
    }

private:
    /// The result of the last full test of one hub: the entry of its label that came closest to dominating it.
    struct DominatingHub {
        HubEntry entry;
        Cell tested_cell;
        int skip_radius;  // Within this Manhattan distance of `tested_cell`, the other entries are not tested.
    };

    /// Whether a more important hub is on a shortest path to `hub`. A false negative only makes the label larger.
    GRIDWEND_INLINE bool is_dominated(std::uint32_t hub, Cell cell, std::uint64_t& work) {
        const HubDistance distance = distances_.get_distance(hub);
        const auto get_distance_via = [&](HubEntry entry) GRIDWEND_INLINE_LAMBDA {
            return distances_.get_distance(entry.hub) + entry.distance;
        };
        DominatingHub& cached = dominating_hubs_[hub];
        if (cached.entry.distance != 0 && get_distance_via(cached.entry) <= distance) return true;
        if (abs_value(cell.x - cached.tested_cell.x) + abs_value(cell.y - cached.tested_cell.y) < cached.skip_radius)
            return false;

        HubDistance min_distance = infinite_hub_distance;
        for (const HubEntry entry : labels_.get_hub_label(hub)) {
            ++work;
            if (get_distance_via(entry) >= min_distance || entry.hub == hub) continue;
            min_distance = get_distance_via(entry);
            cached = {entry, cell, 0};
            if (min_distance <= distance) return true;
        }
        const auto step = static_cast<HubDistance>(labels_.get_subgoals().get_metric().per_longer);
        cached.tested_cell = cell;
        cached.skip_radius = static_cast<int>(min_value<HubDistance>((min_distance - distance) / (2 * step), 16)) + 2;
        return false;
    }

    const SubgoalLabels<Model>& labels_;
    Buffer<std::uint64_t> slots_;
    HubDistanceArray distances_;
    Buffer<std::uint16_t> hubs_;             // Those in `distances_`.
    Buffer<DominatingHub> dominating_hubs_;  // By hub.
    std::uint64_t merge_work_ = 0;
    std::uint64_t cell_count_ = 0;
};

}  // namespace gridwend::detail
