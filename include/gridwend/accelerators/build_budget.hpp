// The limits on one bake: memory, work and cancellation.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../support/bits.hpp"
#include "../support/callback.hpp"

namespace gridwend::detail {

/// Work is counted, never timed, so that a bake selects the same method on every machine. A work unit is about a
/// nanosecond.
class BuildBudget {
public:
    BuildBudget(std::size_t memory_budget, const Callback<bool(double)>& on_progress)
        : remaining_bytes_(memory_budget), on_progress_(on_progress) {}

    std::uint64_t get_remaining_bytes() const { return remaining_bytes_; }
    void consume_bytes(std::uint64_t bytes) { remaining_bytes_ -= min_value(bytes, remaining_bytes_); }
    bool is_cancelled() const { return is_cancelled_; }

    /// Begins a stage that ends at the overall progress `end_progress`.
    void begin_stage(std::uint64_t work_limit, double end_progress) {
        stage_start_ = progress_;
        stage_end_ = end_progress;
        work_limit_ = work_limit;
        consumed_work_ = 0;
    }

    /// A builder fails at once if its estimate exceeds this.
    std::uint64_t get_work_limit() const { return work_limit_; }
    std::uint64_t get_consumed_work() const { return consumed_work_; }

    /// Returns whether the stage may continue. It may overrun its limit, because to abandon an underestimated build
    /// wastes all of its work.
    bool consume_work(std::uint64_t work, double stage_progress) {
        constexpr std::uint64_t report_interval = 4'000'000;
        constexpr std::uint64_t max_overrun_factor = 2;
        consumed_work_ += work;
        if ((unreported_work_ += work) >= report_interval)
            report_progress(stage_start_ + (stage_end_ - stage_start_) * stage_progress);
        return consumed_work_ < max_overrun_factor * work_limit_ && !is_cancelled_;
    }

    void report_progress(double progress) {
        unreported_work_ = 0;
        progress_ = max_value(progress_, progress);
        is_cancelled_ = is_cancelled_ || (on_progress_ && !on_progress_(progress_));
    }

private:
    std::uint64_t remaining_bytes_;
    const Callback<bool(double)>& on_progress_;
    std::uint64_t work_limit_ = 0;
    std::uint64_t consumed_work_ = 0;
    std::uint64_t unreported_work_ = 0;
    double stage_start_ = 0;
    double stage_end_ = 0;
    double progress_ = 0;
    bool is_cancelled_ = false;
};

inline double to_fraction(std::size_t count, std::size_t total) {
    return static_cast<double>(count) / static_cast<double>(total);
}

/// A linear congruential generator with a fixed seed, so that every bake draws the same samples.
class SampleGenerator {
public:
    /// From 0 to `count - 1`.
    std::size_t next_index(std::size_t count) {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return static_cast<std::uint32_t>(state_ >> 32) % count;
    }

private:
    std::uint64_t state_ = 0;
};

}  // namespace gridwend::detail
