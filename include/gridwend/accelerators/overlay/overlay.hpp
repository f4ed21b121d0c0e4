// An exact shortest-path index that follows edits: a tile overlay with dense matrices, searched by A* with landmarks.
//
// This header selects the weight type. docs/search-index.md describes the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>

#include "basic_overlay.hpp"
#include "memory_estimate.hpp"
#include "overlay_search.hpp"

namespace gridwend::detail::overlay {

/// The templates' parameters defer instantiation, so that only a program that builds an index compiles it.
template <WeightType Narrow = std::int32_t, WeightType Wide = std::int64_t>
class Overlay {
public:
    class Search;

    explicit Overlay(std::pmr::memory_resource* memory, InstructionSet instruction_set = detect_instruction_set())
        : memory_(memory), instruction_set_(instruction_set) {}

    /// Builds the overlay, or repairs it after edits. Returns false if `max_work` ran out first; the next call then
    /// continues. A unit of work is about 30 nanoseconds. `source` is the same map and profile in every call, but the
    /// overlay keeps no reference to it. If an allocation throws, the overlay is left empty.
    bool update(const MapSource& source, std::size_t max_work = SIZE_MAX) {
        ClearGuard guard{this};
        WorkBudget budget{max_work};
        if (narrow_ ? !narrow_->can_update(source) : !wide_ || !wide_->can_update(source)) {
            clear();
            narrow_.emplace(source.make_encoding(), instruction_set_, memory_);
        }
        if (has_overflow_ && wide_->is_synchronized(source)) return guard.dismiss(true);
        if (has_overflow_) widen();
        UpdateStatus status = UpdateStatus::weight_overflow;
        if (narrow_ && (status = narrow_->update(source, budget)) == UpdateStatus::weight_overflow) widen();
        if (wide_) status = wide_->update(source, budget);
        has_overflow_ = status == UpdateStatus::weight_overflow;
        return guard.dismiss(status != UpdateStatus::out_of_work);
    }

    /// Whether a Search gives the answers for the map as it is now. After a complete `update` it is false only if the
    /// costs within a tile overflow 61 bits.
    bool is_current(const MapSource& source) const {
        return narrow_ ? narrow_->is_current(source) : wide_ && !has_overflow_ && wide_->is_current(source);
    }

    /// False if no path leads from one cell to the other, in constant time. It may be true wrongly only across one-way
    /// portals, or for two enclosed areas within one tile. The overlay must be current.
    bool may_connect(Cell a, Cell b) const {
        return narrow_ ? narrow_->get_component(a) == narrow_->get_component(b)
                       : wide_->get_component(a) == wide_->get_component(b);
    }

    void clear() {
        narrow_.reset();
        wide_.reset();
        has_overflow_ = false;
    }

    bool empty() const { return !narrow_ && !wide_; }
    bool has_wide_weights() const { return wide_.has_value(); }
    std::size_t bytes_used() const { return narrow_ ? narrow_->bytes_used() : wide_ ? wide_->bytes_used() : 0; }

    /// About what `bytes_used` will be after `update`, at a tenth of its time. It takes the weights for 64 bits wide
    /// only if a tile needs that.
    static std::uint64_t estimate_bytes(const MapSource& source, std::pmr::memory_resource* memory) {
        const std::optional<std::uint64_t> bytes = estimate_overlay_bytes<Narrow>(source, memory);
        return bytes ? *bytes : estimate_overlay_bytes<Wide>(source, memory).value_or(UINT64_MAX);
    }

private:
    struct ClearGuard {
        Overlay* overlay;

        bool dismiss(bool result) {
            overlay = nullptr;
            return result;
        }
        ~ClearGuard() {
            if (overlay != nullptr) overlay->clear();
        }
    };

    void widen() {
        const WeightEncoding encoding = narrow_ ? narrow_->get_encoding() : wide_->get_encoding();
        clear();
        wide_.emplace(encoding, instruction_set_, memory_);
    }

    std::optional<BasicOverlay<Narrow>> narrow_;
    std::optional<BasicOverlay<Wide>> wide_;
    std::pmr::memory_resource* memory_;
    InstructionSet instruction_set_;
    bool has_overflow_ = false;
};

/// One thread's scratch and state for queries on any overlay. The overlay must be current, and must not be updated
/// between `start` and the last call for that query.
template <WeightType Narrow, WeightType Wide>
class Overlay<Narrow, Wide>::Search {
public:
    explicit Search(std::pmr::memory_resource* memory)
        : narrow_(memory), mixed_(memory), wide_(memory), goals_(memory) {}

    void start(const Overlay& overlay, const IndexSearchRequest& request) {
        goals_.assign(request.goals.begin(), request.goals.size());
        request_ = request;
        request_.goals = goals_;
        has_wide_labels_ = false;
        visit(overlay, [&](auto& search, const auto& data) { search.start(data, request_); });
    }

    /// Runs until the work since `start` reaches `work_limit`, in units of about 30 nanoseconds.
    IndexSearchStatus advance(const Overlay& overlay, std::size_t work_limit = SIZE_MAX) {
        const auto advance_search = [&](auto& search, const auto& data) {
            const IndexSearchStatus status = search.advance(data, work_limit);
            work_ = min_value(search.get_work(), work_limit);
            cost_ = status == IndexSearchStatus::found ? search.get_cost(data) : infinite_cost;
            return status == IndexSearchStatus::found && cost_ > request_.max_cost ? IndexSearchStatus::over_budget
                                                                                   : status;
        };
        const IndexSearchStatus status = visit(overlay, advance_search);
        if (status != IndexSearchStatus::weight_overflow || !overlay.narrow_ || has_wide_labels_) return status;
        has_wide_labels_ = true;
        mixed_.start(*overlay.narrow_, request_);
        return visit(overlay, advance_search);
    }

    /// At most the last `work_limit`.
    std::size_t get_work() const { return work_; }
    /// `infinite_cost` unless the status is `found`.
    Cost get_cost() const { return cost_; }

    /// After `found`, and at most once: replaces `cells` with the path, in the topology's plane.
    void write_cells(const Overlay& overlay, Buffer<Cell>& cells) {
        visit(overlay, [&](auto& search, const auto& data) { search.write_cells(data, cells); });
    }

    std::size_t bytes_used() const {
        return narrow_.bytes_used() + mixed_.bytes_used() + wide_.bytes_used() + goals_.bytes_used();
    }

private:
    template <class Visitor>
    auto visit(const Overlay& overlay, const Visitor& visitor) {
        if (overlay.wide_) return visitor(wide_, *overlay.wide_);
        return has_wide_labels_ ? visitor(mixed_, *overlay.narrow_) : visitor(narrow_, *overlay.narrow_);
    }

    OverlaySearch<Narrow, Narrow> narrow_;
    /// For a path that has outgrown the weights since the landmarks were selected.
    OverlaySearch<Narrow, Wide> mixed_;
    OverlaySearch<Wide, Wide> wide_;
    Buffer<Cell> goals_;
    IndexSearchRequest request_{};
    std::size_t work_ = 0;
    Cost cost_ = infinite_cost;
    bool has_wide_labels_ = false;
};

}  // namespace gridwend::detail::overlay
