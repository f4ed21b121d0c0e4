// A k-d tree of a query's goals, built lazily, so that thousands of goals cost little more than one.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/heuristics.hpp"
#include "../support/buffer.hpp"
#include "../support/function_reference.hpp"

namespace gridwend::detail {

/// Gives a value for a box that is never above its value for a one-cell box inside it.
template <class Measure>
concept BoxMeasure = std::is_invocable_r_v<std::uint64_t, const Measure&, const Box&>;

class GoalKdTree {
public:
    /// Up to this many goals are measured one by one.
    static constexpr std::size_t leaf_size = 8;

    explicit GoalKdTree(std::pmr::memory_resource* memory) : cells_(memory), sorted_(memory), nodes_(memory) {}

    void clear() {
        cells_.clear();
        nodes_.clear();
    }

    void add(Cell goal) { cells_.push_back(goal); }

    /// In the order added.
    const Buffer<Cell>& get_cells() const { return cells_; }

    /// The minimum of `measure` over the goals, or `limit` if that is lower. A group of goals may count as its bounding
    /// box if that has a width plus height of at most `merged_span`.
    template <BoxMeasure Measure>
    GRIDWEND_INLINE std::uint64_t find_min(const Measure& measure, std::uint64_t limit, unsigned merged_span) {
        // Type erasure lets all measures share the code that visits the goals.
        return find_erased_min(ErasedMeasure(&measure), limit, merged_span);
    }

    /// A lower bound on `find_min`, for a heuristic. A group of goals counts as its bounding box if that measures more
    /// than `far_measure` for each cell of its width and height, and otherwise as no more than that threshold. Without
    /// this cap the heuristic would drop at the threshold, and A* would reopen the nodes beyond it many times.
    template <BoxMeasure Measure>
    GRIDWEND_INLINE std::uint64_t estimate_min(const Measure& measure, std::uint64_t far_measure) {
        if (cells_.size() <= leaf_size) return find_min_in_range(cells_.begin(), cells_.end(), measure, infinite_cost);
        return find_min_in_tree(measure, infinite_cost, 0, far_measure);
    }

    std::size_t bytes_used() const { return cells_.bytes_used() + sorted_.bytes_used() + nodes_.bytes_used(); }

private:
    static constexpr std::size_t max_depth = 15 + 31;  // Each level halves the range of x or of y.
    static constexpr unsigned max_far_span = 1U << 14;

    using ErasedMeasure = FunctionReference<std::uint64_t(const Box&)>;

    struct TreeNode {
        Box box;
        std::size_t first;
        std::size_t last;
        std::size_t first_child;  // 0 until a search needs the two children.
    };

    GRIDWEND_NOINLINE std::uint64_t find_erased_min(ErasedMeasure measure, std::uint64_t limit, unsigned merged_span) {
        if (cells_.size() <= leaf_size) return find_min_in_range(cells_.begin(), cells_.end(), measure, limit);
        return find_min_in_tree(measure, limit, merged_span, 0);
    }

    GRIDWEND_COLD void add_root() {
        sorted_ = cells_;
        add_node(0, cells_.size());
    }

    GRIDWEND_NOINLINE void add_node(std::size_t first, std::size_t last) {
        Box box{sorted_[first], sorted_[first]};
        for (std::size_t i = first; i < last; ++i) box = box.extend_to(sorted_[i]);
        nodes_.push_back({box, first, last, 0});
    }

    /// Halving the box, rather than the count, takes one pass and bounds the depth.
    GRIDWEND_NOINLINE void split_node(std::size_t index) {
        const auto [box, first, last, first_child] = nodes_[index];
        const int Cell::* axis = box.high.x - box.low.x > box.high.y - box.low.y ? &Cell::x : &Cell::y;
        const int middle = box.low.*axis + (box.high.*axis - box.low.*axis) / 2;
        std::size_t split = first;
        for (std::size_t i = first; i < last; ++i) {
            const Cell goal = std::exchange(sorted_[i], sorted_[split]);
            sorted_[split] = goal;
            split += static_cast<std::size_t>(goal.*axis <= middle);
        }
        add_node(first, split);
        add_node(split, last);
        nodes_[index].first_child = nodes_.size() - 2;
    }

    template <BoxMeasure Measure>
    GRIDWEND_INLINE static std::uint64_t find_min_in_range(const Cell* first, const Cell* last, const Measure& measure,
                                                           std::uint64_t best) {
        for (; first != last; ++first) best = min_value<std::uint64_t>(best, measure(Box{*first, *first}));
        return best;
    }

    template <BoxMeasure Measure>
    GRIDWEND_NOINLINE std::uint64_t find_min_in_tree(const Measure& measure, std::uint64_t best, unsigned merged_span,
                                                     std::uint64_t far_measure) {
        if (GRIDWEND_UNLIKELY(nodes_.empty())) add_root();
        struct Pending {
            std::size_t index;
            std::uint64_t bound;
        } stack[max_depth + 2];
        std::size_t stack_size = 0;
        for (std::size_t first = 0, count = 1;;) {
            // Measures the root, or two children, and leaves the nearer on top.
            for (std::size_t i = first; i < first + count; ++i) stack[stack_size++] = {i, measure(nodes_[i].box)};
            if (count == 2 && stack[stack_size - 2].bound <= stack[stack_size - 1].bound)
                std::swap(stack[stack_size - 2], stack[stack_size - 1]);
            if (stack_size == 0) return best;
            const auto [index, bound] = stack[--stack_size];
            count = 0;
            if (bound >= best) continue;
            const TreeNode& node = nodes_[index];
            const auto span = static_cast<unsigned>(node.box.high.x - node.box.low.x) +
                              static_cast<unsigned>(node.box.high.y - node.box.low.y);
            if (span <= merged_span || (far_measure != 0 && span <= max_far_span))
                best = min_value(best, max_value(bound, span * far_measure));
            if (bound == best) continue;
            if (node.last - node.first <= leaf_size) {
                best = find_min_in_range(&sorted_[node.first], sorted_.data() + node.last, measure, best);
            } else {
                if (node.first_child == 0) split_node(index);
                first = nodes_[index].first_child;
                count = 2;
            }
        }
    }

    Buffer<Cell> cells_;
    Buffer<Cell> sorted_;
    Buffer<TreeNode> nodes_;
};

}  // namespace gridwend::detail
