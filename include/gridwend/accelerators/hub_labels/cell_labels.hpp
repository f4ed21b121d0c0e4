// A hub label for every cell, so that a query compares two labels and does not scan for subgoals.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "../../core/key_index.hpp"
#include "cell_labeller.hpp"

namespace gridwend::detail {

/// Adjacent cells reach mostly the same hubs through the same subgoals, so each 2x2 block shares one label. An entry
/// holds the distance at the block's top-left cell, its gradient across the block, and the cells that it applies to.
template <AnyMovementModel Model>
class CellLabels {
public:
    /// The size of all labels, extrapolated from random runs of blocks.
    struct Estimate {
        std::uint64_t entry_count = 0;
        std::uint64_t work = 0;
        std::uint64_t merge_work = 0;  // See CellLabeller::get_mean_merge_work.
        bool has_overflow = false;
    };

    CellLabels(const SubgoalLabels<Model>& source, std::pmr::memory_resource* memory)
        : hub_count_(source.get_subgoals().size()),
          distance_shift_(max_value(static_cast<unsigned>(std::bit_width(hub_count_ >> 8)), 32 - max_distance_bits)),
          labels_(memory) {
        const GridLayout& layout = source.get_subgoals().get_model().get_layout();
        blocks_per_row_ = (static_cast<std::size_t>(layout.width) + 1) / 2;
        block_count_ = blocks_per_row_ * ((static_cast<std::size_t>(layout.height) + 1) / 2);

        const AxisMetric metric = source.get_subgoals().get_metric();
        const auto bias =
            static_cast<HubDistance>(2 * metric.per_longer);  // Keeps a stored distance from being negative.
        const auto get_change = [&](unsigned step_count, unsigned is_negative, unsigned is_longer_axis) {
            const auto change =
                static_cast<HubDistance>(step_count * (is_longer_axis != 0 ? metric.per_longer : metric.per_shorter));
            return is_negative != 0 ? 0 - change : change;
        };
        for (unsigned position = 0; position < cells_per_block; ++position) {
            for (unsigned code = 0; code < code_count; ++code) {
                const HubDistance change =
                    get_change(position % 2, code & 1U, code & 4U) + get_change(position / 2, code & 2U, ~code & 4U);
                offsets_[position][code] = (code >> (octant_bits + position) & 1U) != 0 ? change - bias : excluded;
            }
        }
    }

    Estimate estimate_size(const SubgoalLabels<Model>& source) const {
        constexpr std::size_t run_length = 8;
        constexpr std::size_t max_run_count = 512;
        const std::size_t stride = (block_count_ / (max_run_count * run_length) + 1) * run_length;
        BlockLabeller labeller(*this, source);
        Buffer<PackedEntry> entries(labels_.entries.get_resource());
        SampleGenerator generator;
        std::uint64_t work = 0;
        for (std::size_t offset = 0; offset < block_count_; offset += stride) {
            const std::size_t first = offset + generator.next_index(stride - run_length + 1);
            for (std::size_t block = first; block < min_value(first + run_length, block_count_); ++block)
                work += labeller.append_label(block, entries);
        }
        return {.entry_count = entries.size() * std::uint64_t{stride / run_length},
                .work = work * (stride / run_length),
                .merge_work = labeller.cell_labeller.get_mean_merge_work(),
                .has_overflow = labeller.has_overflow};
    }

    /// Returns false if the labels exceed `budget`, or a distance exceeds its field.
    bool build(const SubgoalLabels<Model>& source, const Estimate& estimate, BuildBudget& budget) {
        const auto fits_memory = [&](std::uint64_t entry_count) {
            return 4 * (std::uint64_t{block_count_} + 1) + 8 * entry_count <= budget.get_remaining_bytes() &&
                   entry_count <= INT32_MAX;
        };
        if (estimate.has_overflow || !fits_memory(estimate.entry_count) || estimate.work > budget.get_work_limit())
            return false;
        labels_.entries.reserve(static_cast<std::size_t>(estimate.entry_count + estimate.entry_count / 4));
        labels_.offsets.reserve(block_count_ + 1);
        labels_.push_offset();
        BlockLabeller labeller(*this, source);
        for (std::size_t block = 0; block < block_count_; ++block) {
            if (!budget.consume_work(labeller.append_label(block, labels_.entries), to_fraction(block, block_count_)) ||
                labeller.has_overflow || !fits_memory(labels_.entries.size()))
                return false;
            labels_.push_offset();
        }
        labels_.entries.shrink_to_fit();
        return true;
    }

    GRIDWEND_INLINE CommonHub find_common_hub(Cell start, Cell goal, HubLabelScratch& scratch) const {
        const HubDistanceArray hubs(scratch.hub_slots, hub_count_);
        const ListView<PackedEntry> start_label = get_label(start);
        const ListView<PackedEntry> goal_label = get_label(goal);
        // In place of its tree node, each entry of the start carries its index, so that only the best is decoded in
        // full.
        const Decoder decode = make_decoder(start);
        for (std::size_t i = 0; i < start_label.size(); ++i) {
            const HubEntry entry = decode(start_label[i]);
            hubs.insert({entry.hub, static_cast<std::uint16_t>(i), entry.distance});
        }
        CommonHub common = hubs.find_common_hub(goal_label, make_decoder(goal), {.distance = excluded});
        for (const PackedEntry& entry : start_label) hubs.erase(entry.hub);
        if (common.distance >= excluded) return {};
        common.start_tree_node = decode(start_label[common.start_tree_node]).tree_node;
        return common;
    }

    std::size_t bytes_used() const { return labels_.bytes_used(); }

private:
    static constexpr unsigned cells_per_block = 4;
    static constexpr unsigned octant_bits = 3;
    static constexpr unsigned code_count = 1U << (octant_bits + cells_per_block);
    static constexpr unsigned max_distance_bits = 29;

    /// The offset for a cell that an entry does not apply to. Two distances sum to less.
    static constexpr HubDistance excluded = infinite_hub_distance / 2;

    struct PackedEntry {
        std::uint16_t hub;
        std::uint8_t code;  // A mask of the block's cells, above the block's octant as seen from the subgoal.
        std::uint8_t tree_node_low;
        std::uint32_t distance;  // Above the rest of the tree node, in as few bits as the subgoal count allows.
    };

    struct Decoder {
        const HubDistance* offsets;
        unsigned distance_shift;

        GRIDWEND_INLINE HubEntry operator()(const PackedEntry& entry) const {
            const std::uint32_t tree_node_high = entry.distance & ((1U << distance_shift) - 1);
            return {.hub = entry.hub,
                    .tree_node = static_cast<std::uint16_t>(tree_node_high << 8 | entry.tree_node_low),
                    .distance = (entry.distance >> distance_shift) + offsets[entry.code]};
        }
    };

    struct BlockLabeller {
        const CellLabels& labels;
        const SubgoalLabels<Model>& source;
        CellLabeller<Model> cell_labeller;
        KeyIndex<std::uint64_t, PackedEntry> entries;  // By octant, tree node and hub.
        bool has_overflow = false;

        BlockLabeller(const CellLabels& target, const SubgoalLabels<Model>& subgoal_labels)
            : labels(target),
              source(subgoal_labels),
              cell_labeller(subgoal_labels, target.labels_.entries.get_resource()),
              entries(target.labels_.entries.get_resource()) {}

        /// Returns the work done.
        std::uint64_t append_label(std::size_t block, Buffer<PackedEntry>& output) {
            std::uint64_t work = 1;
            entries.clear();
            for (unsigned position = 0; position < cells_per_block; ++position) {
                const Cell cell{static_cast<int>(block % labels.blocks_per_row_ * 2 + position % 2),
                                static_cast<int>(block / labels.blocks_per_row_ * 2 + position / 2)};
                if (!source.get_subgoals().get_model().is_traversable(cell)) continue;
                work += cell_labeller.for_each_entry(cell, [&](HubEntry entry) { add_entry(cell, position, entry); });
            }
            has_overflow = has_overflow || entries.size() > max_label_size;
            for (std::uint32_t i = 0; i < entries.size(); ++i) output.push_back(entries[i].value);
            return work;
        }

        GRIDWEND_INLINE void add_entry(Cell cell, unsigned position, HubEntry entry) {
            const Cell subgoal = source.get_trees().get_cell(entry);
            const int dx = cell.x - subgoal.x;
            const int dy = cell.y - subgoal.y;
            const unsigned octant = static_cast<unsigned>(dx < 0) | static_cast<unsigned>(dy < 0) << 1 |
                                    static_cast<unsigned>(abs_value(dx) > abs_value(dy)) << 2;
            const unsigned cell_bit = 1U << (octant_bits + position);
            const HubDistance distance = entry.distance - labels.offsets_[position][octant | cell_bit];
            has_overflow = has_overflow || distance >> (32 - labels.distance_shift_) != 0;
            const std::uint64_t key = std::uint64_t{octant} << 32 | std::uint32_t{entry.tree_node} << 16 | entry.hub;
            const PackedEntry packed{
                .hub = entry.hub,
                .code = static_cast<std::uint8_t>(octant),
                .tree_node_low = static_cast<std::uint8_t>(entry.tree_node),
                .distance = distance << labels.distance_shift_ | std::uint32_t{entry.tree_node} >> 8};
            entries[entries.add(key, packed)].value.code |= static_cast<std::uint8_t>(cell_bit);
        }
    };

    GRIDWEND_INLINE ListView<PackedEntry> get_label(Cell cell) const {
        return labels_[static_cast<unsigned>(cell.y) / 2 * blocks_per_row_ + static_cast<unsigned>(cell.x) / 2];
    }

    GRIDWEND_INLINE Decoder make_decoder(Cell cell) const {
        return {offsets_[static_cast<unsigned>(cell.y) % 2 * 2 + static_cast<unsigned>(cell.x) % 2], distance_shift_};
    }

    std::uint32_t hub_count_;
    unsigned distance_shift_;
    std::size_t blocks_per_row_ = 0;
    std::size_t block_count_ = 0;
    LabelArray<PackedEntry> labels_;
    HubDistance offsets_[cells_per_block][code_count];  // What to add to a stored distance, by octant and cell mask.
};

}  // namespace gridwend::detail
