// Finds out whether a goal region can be reached, and for a partial path how near a unit can get, in time that follows
// the smaller of the start's and the goal's components.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "../core/node_heap.hpp"
#include "../engines/flood_fill.hpp"
#include "goal_region.hpp"

namespace gridwend::detail {

/// Where a search begins, and the cost of getting there.
struct SearchStart {
    Cell cell;
    Cost cost;
};

enum class ProbeState : std::uint8_t {
    seeding,      ///< No cell of the region is known that might be reachable, or a widened one is still being scanned.
    flooding,     ///< Some cell of the region might be.
    reachable,    ///< One is, unless a rule or a budget prevents it.
    unreachable,  ///< None is, however far the region may be widened.
    stopped,      ///< It has no answer, and does no more work.
};

/// It seeds a backward flood fill with the region's cells, and runs a forward one from the starts, best first. If the
/// backward fill is exhausted and a partial path is allowed, it widens the region to the next nearest cells. A step is
/// one segment of 64 cells.
template <Topology T>
class ReachabilityProbe {
public:
    /// For a partial path, which needs the start's component if the goal's is large.
    static constexpr std::size_t widening_forward_interval = 3;

    GRIDWEND_COLD explicit ReachabilityProbe(std::pmr::memory_resource* memory)
        : fill_(memory), scan_queue_(memory), forward_queue_(memory), candidates_(memory) {}

    /// The arguments outlive the query. With no starts, the probe fills all that leads to the region.
    void reset(const T& topology, GoalRegion<T>& region, ListView<SearchStart> starts, bool can_widen) {
        topology_ = &topology;
        region_ = &region;
        starts_ = starts;
        progress_ = {.can_widen = can_widen};
    }

    ProbeState get_state() const { return progress_.state; }
    bool is_running() const { return get_state() <= ProbeState::flooding; }
    void stop() { progress_.state = ProbeState::stopped; }

    /// Whether the unit fits on some cell of the requested region, among those scanned so far.
    bool has_found_goal_cell() const { return progress_.has_found_goal_cell; }

    /// Increases each time that the probe widens the region.
    std::size_t get_widening_count() const { return progress_.widening_count; }
    std::size_t get_step_count() const { return progress_.step_count; }

    /// The only cells of the widened region that might be reachable, or null until all of them are known. They are
    /// usually few, and a far better target for a search than the whole region.
    GoalRegion<T>* get_candidates() { return progress_.has_candidates ? &candidates_ : nullptr; }

    /// Whether the backward fill has reached `cell`.
    bool leads_to_goal(Cell cell) const { return fill_.is_reached(FillSide::backward, cell); }

    /// After a complete backward fill, records that a rule blocks every path from `cell` to the goal.
    void exclude_cell(Cell cell) { fill_.mark_unreached(FillSide::backward, cell); }

    /// Bounds every cell that the probe has read or, if `is_certificate`, that its widening depends on.
    GRIDWEND_COLD bool has_read(const Box& box, bool is_certificate) {
        if (progress_.step_count == 0) return false;
        const std::uint32_t end = is_certificate ? progress_.certificate_size : fill_.get_segment_count();
        SegmentBounds& bounds = is_certificate ? progress_.certificate_bounds : progress_.read_bounds;
        for (; bounds.count < end; ++bounds.count) {
            const Box segment = get_segment_box(bounds.count);
            bounds.box = bounds.count == 0 ? segment : bounds.box.extend_to(segment.low).extend_to(segment.high);
        }
        return end != 0 && bounds.box.overlaps(box);
    }

    /// Takes up to `step_count` steps, but none after the state changes. Returns how many it took. The forward fill
    /// gets one step in every `forward_interval`.
    GRIDWEND_NOINLINE std::size_t advance(std::size_t step_count,
                                          std::size_t forward_interval = widening_forward_interval) {
        const ProbeState initial_state = get_state();
        std::size_t done = 0;
        for (; done < step_count && is_running() && get_state() == initial_state; ++done) {
            if (progress_.step_count == 0) initialize();
            take_step(forward_interval);
            if (fill_.has_met()) progress_.state = ProbeState::reachable;
        }
        return done;
    }

    std::size_t bytes_used() const {
        return fill_.bytes_used() + scan_queue_.bytes_used() + forward_queue_.bytes_used() + candidates_.bytes_used();
    }

private:
    // Most unreachable goals are in small enclosures, so the forward fill starts late.
    static constexpr std::size_t backward_only_step_count = 32;
    static constexpr std::size_t goals_per_step = 8;

    struct SegmentBounds {
        Box box = {};
        std::uint32_t count = 0;
    };

    struct Progress {
        bool can_widen = false;
        ProbeState state = ProbeState::seeding;
        bool has_found_goal_cell = false;
        bool is_forward_exhausted = false;
        bool has_candidates = false;
        std::size_t step_count = 0;
        std::size_t widening_count = 0;
        std::size_t next_goal = 0;       // The goals before it have seeded the scan.
        std::uint32_t next_segment = 0;  // Once the forward fill is exhausted, its segments do.
        std::uint32_t certificate_size = 0;
        SegmentBounds read_bounds = {};
        SegmentBounds certificate_bounds = {};
    };

    GRIDWEND_COLD void initialize() {
        fill_.reset(*topology_);
        scan_queue_.clear();
        forward_queue_.clear();
        for (const SearchStart& start : starts_) fill_.add_seed(FillSide::forward, start.cell);
    }

    GRIDWEND_INLINE void take_step(std::size_t forward_interval) {
        ++progress_.step_count;
        const bool is_forward_turn =
            progress_.step_count > backward_only_step_count && progress_.step_count % forward_interval == 0;
        // Until a goal cell is found, the query cannot tell `blocked_goal` from `no_path`.
        const bool can_go_forward = !starts_.empty() && !progress_.is_forward_exhausted &&
                                    (progress_.has_found_goal_cell || progress_.can_widen);
        Buffer<std::uint32_t>& backward = fill_.get_work_list(FillSide::backward);
        if (is_forward_turn && can_go_forward) {
            expand_forward();
        } else if (!backward.empty() && !progress_.is_forward_exhausted) {
            fill_.expand(FillSide::backward, backward.pop_back());
        } else {
            seed_backward();
        }
    }

    Box get_segment_box(std::uint32_t index) const {
        const Cell origin = fill_.get_origin(index);
        return {origin, {origin.x + fill_.segment_width - 1, origin.y}};
    }

    GRIDWEND_NOINLINE void push_by_distance(NodeHeap& queue, std::uint32_t index) {
        queue.push(region_->get_min_distance_squared(get_segment_box(index)), index);
    }

    GRIDWEND_NOINLINE void expand_forward() {
        for (Buffer<std::uint32_t>& pending = fill_.get_work_list(FillSide::forward); !pending.empty();)
            push_by_distance(forward_queue_, pending.pop_back());
        if (!forward_queue_.empty()) return fill_.expand(FillSide::forward, forward_queue_.pop());
        // The start's component is known, so only its cells remain to be scanned.
        progress_.is_forward_exhausted = true;
        scan_queue_.clear();
    }

    GRIDWEND_COLD void seed_backward() {
        const bool is_widened = progress_.widening_count != 0;
        const bool needs_scan = is_widened || !region_->get_reach().is_exact();
        const Buffer<Cell>& goals = region_->get_goals();
        if (needs_scan && progress_.is_forward_exhausted) {
            while (progress_.next_segment < fill_.get_segment_count()) {
                const std::uint32_t index = progress_.next_segment++;
                if (fill_.get_segment(index).reached[1] != 0) return push_by_distance(scan_queue_, index);
            }
        } else if (progress_.next_goal < goals.size()) {
            for (std::size_t i = 0; i < goals_per_step && progress_.next_goal < goals.size(); ++i) {
                const Cell goal = goals[progress_.next_goal++];
                needs_scan ? enqueue_for_scan(goal) : add_goal_cell(goal);
            }
            return;
        }
        const std::uint64_t distance_squared = scan_queue_.empty() ? infinite_cost : scan_queue_.get_min_key();
        if (distance_squared <= region_->get_reach().radius_squared) return scan_segment(scan_queue_.pop());

        if (is_widened && !progress_.has_candidates && !candidates_.get_goals().empty()) {
            progress_.has_candidates = true;
            progress_.certificate_size = fill_.get_segment_count();
            for (const Cell cell : candidates_.get_goals()) add_goal_cell(cell);
            return;
        }

        // Every cell of the region is now known to be blocked or unreachable.
        if (!progress_.can_widen || (is_widened && distance_squared == infinite_cost)) {
            progress_.state = ProbeState::unreachable;
            return;
        }
        progress_.state = ProbeState::seeding;
        progress_.certificate_size = fill_.get_segment_count();
        ++progress_.widening_count;
        progress_.has_candidates = false;
        candidates_.reset(*topology_);
        region_->widen(is_widened ? distance_squared : 0);
        if (is_widened) return;
        // The requested region may have excluded nearer cells that have no line of sight.
        scan_queue_.clear();
        progress_.next_goal = progress_.next_segment = 0;
        for (std::uint32_t index = 0; needs_scan && index < fill_.get_segment_count(); ++index)
            fill_.get_segment(index).is_marked = false;
    }

    GRIDWEND_COLD void add_goal_cell(Cell cell) {
        fill_.add_seed(FillSide::backward, cell);
        if (!leads_to_goal(cell)) return;
        progress_.has_found_goal_cell = true;
        progress_.state = ProbeState::flooding;
    }

    GRIDWEND_NOINLINE void enqueue_for_scan(Cell cell) {
        const std::uint32_t index = fill_.add_segment(cell);
        if (!std::exchange(fill_.get_segment(index).is_marked, true)) push_by_distance(scan_queue_, index);
    }

    /// Seeds the cells of `mask` that are in the region, by bisection. Returns a lower bound on the distance of those
    /// beyond its radius.
    GRIDWEND_COLD std::uint64_t scan_cells(std::uint32_t index, std::uint64_t mask) {
        const auto& segment = fill_.get_segment(index);
        mask &= (progress_.is_forward_exhausted ? segment.reached[1] : segment.traversable) & ~segment.reached[0];
        if (mask == 0) return infinite_cost;
        const Cell origin = fill_.get_origin(index);
        const Cell first{origin.x + std::countr_zero(mask), origin.y};
        const Cell last{origin.x + 63 - std::countl_zero(mask), origin.y};
        const std::uint64_t distance_squared =
            first == last ? region_->get_distance_squared(first) : region_->get_min_distance_squared({first, last});
        if (distance_squared > region_->get_reach().radius_squared) return distance_squared;
        if (first != last) {
            const std::uint64_t left = mask & make_bit_range(0, (first.x + last.x) / 2 - origin.x);
            const std::uint64_t left_distance_squared = scan_cells(index, left);
            return min_value(left_distance_squared, scan_cells(index, mask & ~left));
        }
        // A seed would fill its run of cells, and so hide other candidates from the scan.
        if (progress_.widening_count != 0) {
            candidates_.add_goal(first);
        } else if (region_->contains(first, distance_squared)) {
            add_goal_cell(first);
        }
        return infinite_cost;
    }

    /// Seeds the segment's cells that are in the region, and queues the segment again for its next nearest cell.
    GRIDWEND_COLD void scan_segment(std::uint32_t index) {
        const Cell origin = fill_.get_origin(index);
        const std::uint64_t next_distance_squared = scan_cells(index, ~std::uint64_t{0});
        if (next_distance_squared != infinite_cost) scan_queue_.push(next_distance_squared, index);
        if (progress_.is_forward_exhausted) return;

        const auto& floor = topology_->get_floor(origin);
        const int offset = get_floor_offset(*topology_, origin);
        const int y = origin.y - offset;
        const int right = min_value(origin.x + fill_.segment_width, floor.get_extent().x);
        for (const Cell cell : {Cell{origin.x - 1, y}, Cell{right, y}, Cell{origin.x, y - 1}, Cell{origin.x, y + 1}}) {
            const Cell wrapped = floor.get_geometry().wrap_cell(cell);
            if (floor.contains(wrapped)) enqueue_for_scan({wrapped.x, wrapped.y + offset});
        }
    }

    const T* topology_ = nullptr;
    GoalRegion<T>* region_ = nullptr;
    ListView<SearchStart> starts_;
    Progress progress_;
    FloodFill<T> fill_;
    NodeHeap scan_queue_;  // Segments around the goals, by a lower bound on the distance of their unscanned cells.
    NodeHeap forward_queue_;
    GoalRegion<T> candidates_;
};

}  // namespace gridwend::detail
