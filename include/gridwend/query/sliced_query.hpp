// A query that is spread over several calls, with the copies of its arguments that it needs in between.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "edit_tracker.hpp"
#include "workspace.hpp"

namespace gridwend::detail {

/// The type that a forwarding reference deduces for a map that is not a temporary.
template <class Map>
concept LastingMap = GridMap<Map> && std::is_lvalue_reference_v<Map>;

/// The type-erased handle on the sliced search of an `Owner`.
template <class Owner>
class SliceControl {
public:
    using Advance = Outcome (*)(Owner& owner, std::size_t work_limit, bool is_moved);

    SliceControl() = default;
    SliceControl(const SliceControl&) = delete;
    SliceControl(SliceControl&& other) noexcept { *this = std::move(other); }
    SliceControl& operator=(const SliceControl&) = delete;
    SliceControl& operator=(SliceControl&& other) noexcept {
        advance_ = std::exchange(other.advance_, nullptr);
        outcome_ = other.outcome_;
        is_moved_ = true;
        return *this;
    }
    ~SliceControl() = default;

    Outcome begin(Outcome outcome, Advance advance_function) {
        advance_ = advance_function;
        is_moved_ = false;
        return outcome_ = outcome;
    }

    void cancel() { advance_ = nullptr; }

    Outcome advance(Owner& owner, std::size_t work_limit) {
        if (advance_ == nullptr) raise_invalid_argument("gridwend: advance needs a search that start began");
        if (outcome_ != Outcome::searching) return outcome_;
        // If the rule or an allocation throws, the search stays cancelled.
        const Advance advance_function = std::exchange(advance_, nullptr);
        return begin(advance_function(owner, work_limit, is_moved_), advance_function);
    }

private:
    Advance advance_ = nullptr;
    Outcome outcome_ = Outcome::no_path;
    bool is_moved_ = false;
};

template <MapView View>
class SlicedQuery {
public:
    using Node = ViewNode<View>;

    static constexpr ScratchSlot slot = View::Topology::is_square    ? ScratchSlot::square_slices
                                        : View::Topology::is_layered ? ScratchSlot::layered_slices
                                                                     : ScratchSlot::planar_slices;

    explicit SlicedQuery(std::pmr::memory_resource* memory) : rule_bytes_(memory), tracker_(memory) {}

    /// `options` are valid.
    template <StepRule<Node> Rule>
    Outcome start(Workspace& workspace, const View& view, Node from, ListView<Node> goals, BasicPath<Node>& path,
                  const Options& options, const Rule& rule) {
        static_assert(std::is_trivially_destructible_v<Rule> && alignof(Rule) <= alignof(std::max_align_t),
                      "a sliced search keeps its rule: capture by reference, or pass std::ref(rule)");
        PathClearGuard guard(path);
        options_ = options;
        rule_bytes_.resize(sizeof(Rule));
        ::new (static_cast<void*>(rule_bytes_.data())) Rule(rule);
        Query<View>& query = workspace.scratch.get<Query<View>>();
        with_rule_reference(query.bind(tracker_.reset(view), options_), get_rule<Rule>(),
                            [&](const auto& reference) { query.start(from, goals, reference, false, path); });
        workspace.stats = query.get_stats();
        return guard.dismiss();
    }

    /// `Rule` is the type that `start` was given.
    template <StepRule<Node> Rule>
    Outcome advance(Workspace& workspace, std::size_t work_limit, BasicPath<Node>& path) {
        PathClearGuard guard(path);
        Query<View>& query = workspace.scratch.get<Query<View>>();
        bool is_valid = tracker_.synchronize(query.get_state());
        if (is_valid) {
            const Outcome outcome = with_rule_reference(
                query.get_topology(), get_rule<Rule>(),
                [&](const auto& reference) { return query.advance(work_limit, reference, no_observer, path); });
            is_valid = outcome == Outcome::searching || tracker_.accepts(outcome, PathWriter::get_cost(path));
        }
        if (!is_valid) PathWriter::fail(path, Outcome::grid_changed);
        workspace.stats = query.get_stats();
        return guard.dismiss();
    }

    std::size_t bytes_used() const { return rule_bytes_.bytes_used() + tracker_.bytes_used(); }

    /// The copy of the rule that `start` was given.
    template <class Rule>
    Rule& get_rule() {
        return *std::launder(static_cast<Rule*>(static_cast<void*>(rule_bytes_.data())));
    }

private:
    Options options_;
    Buffer<unsigned char> rule_bytes_;
    EditTracker<View> tracker_;
};

}  // namespace gridwend::detail
