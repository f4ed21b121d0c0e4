// One query through a SearchIndex: its structure, with the live search before it and after it where that is needed.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "index_goals.hpp"
#include "index_state.hpp"
#include "workspace.hpp"

namespace gridwend::detail {

/// Continues the live query by at most the given work, and returns its outcome.
template <class Function>
concept LiveAdvance = std::is_invocable_r_v<Outcome, const Function&, std::size_t>;

/// The live query is always started, because it settles the trivial cases. It then stays suspended while the index
/// searches, and resumes if the index's answer does not hold.
template <MapView View>
class SearchIndexQuery {
public:
    using T = typename View::Topology;
    using Node = typename T::Node;
    using Overlay = DeferredOverlay<View>;
    using State = IndexStructures<Overlay>;

    static constexpr ScratchSlot slot = T::is_square    ? ScratchSlot::square_index
                                        : T::is_layered ? ScratchSlot::layered_index
                                                        : ScratchSlot::planar_index;

    explicit SearchIndexQuery(std::pmr::memory_resource* memory)
        : overlay_search_(memory), jump_search_(memory), region_(memory), goal_cells_(memory), cells_(memory) {}

    /// Begins a query. The driver then gives the live search `first_slice_work`, and calls `plan` if that is too
    /// little.
    GRIDWEND_INLINE void reset(const State& state, const View& view, std::size_t first_slice_work) {
        state_ = &state;
        view_ = view;
        first_slice_work_ = first_slice_work;
        is_planned_ = false;
    }

    std::size_t get_first_slice_work() const { return first_slice_work_; }
    bool is_planned() const { return is_planned_; }

    /// Decides how much more work `live` gets, which has seen every edit so far. `advance` follows before any more.
    GRIDWEND_NOINLINE void plan(Query<View>& live, bool has_rule) {
        const Options& options = *live.get_state().options;
        is_planned_ = true;
        topology_ = view_.make_topology(state_->get_source().get_profile());
        start_ = live.get_state().start;
        goals_ = live.get_state().goals;
        request_ = {.reach = get_requested_reach(options),
                    .max_cost = get_cost_limit(options, topology_.get_scale()),
                    .max_work = options.max_expansions,
                    .allows_partial = options.allow_partial};
        progress_ = {.generation = state_->get_generation(), .live_work = live.get_stats().expansions};
        if (!allows_index(options, has_rule) || !state_->is_up_to_date()) return;
        if (is_every_goal_disconnected()) progress_.phase = Phase::disconnected;
        if (progress_.phase == Phase::disconnected || state_->get_summary().structure == IndexStructure::none) return;
        const std::size_t limit =
            get_live_work_limit(state_->get_summary(), measure_query(live.get_stats().engine, has_rule));
        progress_.live_work_limit = max_value(limit, progress_.live_work);
        if (limit != SIZE_MAX) progress_.phase = Phase::live_first;
    }

    /// Does at most `work_limit` units of work. `advance_live` writes `path` and `stats` too. Unless `needs_cells`, a
    /// finished `path` may hold only its outcome and its cost.
    template <AnyRuleReference Rule, LiveAdvance Advance>
    GRIDWEND_NOINLINE Outcome advance(std::size_t work_limit, const Rule& rule, const Advance& advance_live,
                                      bool needs_cells, BasicPath<Node>& path, Stats& stats) {
        if (progress_.phase == Phase::disconnected) {
            stats = {Engine::index, get_work()};
            list_goal_cells(topology_, region_, goals_, request_.reach, goal_cells_);
            return fail_without_path(path);
        }
        const std::size_t work_end = get_work() + min_value(work_limit, request_.max_work - get_work());
        const auto run_live = [&](std::size_t limit) {
            const Outcome outcome = advance_live(min_value(limit, work_end - get_work()));
            progress_.live_work = stats.expansions;
            stats.expansions = get_work();
            return outcome;
        };
        const bool is_edited =
            state_->get_current_structure() == IndexStructure::none || state_->get_generation() != progress_.generation;
        if (is_edited && progress_.phase == Phase::index) progress_.phase = Phase::live_first;
        if (progress_.phase == Phase::live_first) {
            // Even with no work left, the live query finds out whether an edit has ended it.
            if (is_edited || progress_.live_work < progress_.live_work_limit) {
                const Outcome outcome = run_live(progress_.live_work_limit - progress_.live_work);
                if (outcome != Outcome::searching || progress_.live_work < progress_.live_work_limit) return outcome;
            }
            progress_.phase = start_index() ? Phase::index : Phase::live;
        }
        if (progress_.phase == Phase::index) {
            const std::optional<Outcome> outcome = run_index(work_end, rule, needs_cells, path);
            stats = {Engine::index, get_work()};
            if (outcome == Outcome::searching && get_work() != request_.max_work) return Outcome::searching;
            if (outcome) return outcome == Outcome::searching ? PathWriter::fail(path, Outcome::over_budget) : *outcome;
            progress_.phase = Phase::live;
        }
        const Outcome outcome = run_live(SIZE_MAX);
        const bool is_spent = outcome == Outcome::searching && get_work() == request_.max_work;
        return is_spent ? PathWriter::fail(path, Outcome::over_budget) : outcome;
    }

    std::size_t bytes_used() const {
        return overlay_search_.bytes_used() + jump_search_.bytes_used() + region_.bytes_used() +
               goal_cells_.bytes_used() + cells_.bytes_used();
    }

private:
    enum class Phase : std::uint8_t { live_first, index, live, disconnected };

    struct Request {
        GoalReach reach;
        Cost max_cost;
        std::size_t max_work;
        bool allows_partial;
    };

    struct Progress {
        Phase phase = Phase::live;
        IndexStructure structure = IndexStructure::none;
        /// Whether `goal_cells_` are the ends of a partial path.
        bool is_partial = false;
        int start_count = 0;
        std::uint64_t generation = 0;
        std::size_t live_work_limit = 0;
        std::size_t live_work = 0;
        std::size_t abandoned_work = 0;
        std::size_t index_work = 0;
    };

    std::size_t get_work() const { return progress_.live_work + progress_.abandoned_work + progress_.index_work; }

    QueryExtent measure_query(Engine live_engine, bool has_rule) const {
        const std::uint64_t radius = request_.reach.is_exact() ? 0 : floor_sqrt(request_.reach.radius_squared);
        return {.goal_count = goals_.size(),
                .goal_side = 2 * radius + 1 + static_cast<std::uint64_t>(request_.reach.extent),
                .distance = estimate_search_distance(topology_, start_, goals_, radius, request_.max_cost),
                .has_cost_limit = request_.max_cost < cost_ceiling,
                .has_budget = request_.max_work != SIZE_MAX,
                .has_rule = has_rule,
                .is_square = T::is_square,
                .jumps = live_engine == Engine::jump};
    }

    bool is_every_goal_disconnected() const {
        if (!request_.reach.is_exact() || request_.allows_partial) return false;
        for (const Node& goal : goals_) {
            if (topology_.contains(goal) && state_->may_connect(start_, topology_.to_cell(goal))) return false;
        }
        return topology_.is_traversable(start_);
    }

    /// Returns false if the live search is to answer instead.
    bool start_index() {
        // A search that is edited in every slice would never end.
        constexpr int max_start_count = 3;
        progress_.abandoned_work += std::exchange(progress_.index_work, 0);
        progress_.structure = state_->get_current_structure();
        if (progress_.structure == IndexStructure::none || ++progress_.start_count > max_start_count) return false;
        if (!topology_.is_traversable(start_)) return false;
        progress_.generation = state_->get_generation();

        const std::uint64_t max_partial_cell_count = progress_.structure == IndexStructure::overlay ? 20'000 : 300;
        if (request_.allows_partial || request_.reach.requires_line_of_sight)
            region_.assign(topology_, goals_, request_.reach);
        list_goal_cells(topology_, region_, goals_, request_.reach, goal_cells_);
        const auto may_reach = [&](Cell cell) { return state_->may_connect(start_, cell); };
        progress_.is_partial = request_.allows_partial;
        for (const Cell cell : goal_cells_) progress_.is_partial = progress_.is_partial && !may_reach(cell);
        const bool has_goal_cells =
            !progress_.is_partial ||
            list_nearest_cells(topology_, region_, goals_, max_partial_cell_count, may_reach, goal_cells_);
        if (!has_goal_cells) return false;
        const IndexSearchRequest request{.start = start_,
                                         .goals = goal_cells_,
                                         .max_cost = request_.max_cost,
                                         .uses_landmarks = request_.max_work == SIZE_MAX,
                                         .is_symmetric = state_->get_summary().is_symmetric};
        visit_search([&](auto& search, const auto& structure) { search.start(structure, request); });
        return true;
    }

    /// Returns `visitor(search, structure)`.
    template <class Visitor>
    auto visit_search(const Visitor& visitor) {
        if constexpr (T::is_square) {
            if (progress_.structure == IndexStructure::jump_graph)
                return visitor(jump_search_, state_->get_jump_index());
        }
        return visitor(overlay_search_, state_->get_overlay());
    }

    Cost get_cost() {
        return visit_search([](const auto& search, const auto&) { return search.get_cost(); });
    }

    IndexSearchStatus advance_search(std::size_t work_end) {
        return visit_search([&](auto& search, const auto& structure) {
            const IndexSearchStatus status = search.advance(structure, work_end - get_work() + progress_.index_work);
            progress_.index_work = search.get_work();
            return status;
        });
    }

    Outcome fail_without_path(BasicPath<Node>& path) const {
        return PathWriter::fail(path, goal_cells_.empty() ? Outcome::blocked_goal : Outcome::no_path);
    }

    /// Returns nothing if the live search is to answer instead.
    template <AnyRuleReference Rule>
    std::optional<Outcome> run_index(std::size_t work_end, const Rule& rule, bool needs_cells, BasicPath<Node>& path) {
        using enum IndexSearchStatus;
        const IndexSearchStatus status = advance_search(work_end);
        if (status == searching) return Outcome::searching;
        if (status == weight_overflow || (status != found && request_.allows_partial)) return std::nullopt;
        if (status == over_budget) return PathWriter::fail(path, Outcome::over_budget);
        if (status == no_path) return fail_without_path(path);

        const Outcome outcome = progress_.is_partial ? Outcome::partial : Outcome::found;
        if (!needs_cells && !Rule::is_present)
            return PathWriter::finish(path, outcome, get_cost(), topology_.get_scale());
        visit_search([&](auto& search, const auto& structure) { search.write_cells(structure, cells_); });
        if constexpr (!T::is_square) {
            if (has_hex_cells(topology_)) straighten_hex_path(topology_, NoRuleReference{}, cells_);
        }
        if constexpr (Rule::is_present) {
            // A rule only raises costs, so a path whose cost it leaves unchanged is still a cheapest one.
            for (std::size_t i = 1; i < cells_.size(); ++i) {
                if (!is_step_unaffected(rule, cells_[i - 1], cells_[i])) return std::nullopt;
            }
        }
        write_path(topology_, cells_, outcome, get_cost(), path);
        if (goals_.size() != 1) {
            PathWriter::set_goal_index(
                path, GoalRegion<T>::find_goal_index(topology_, goals_, request_.reach, cells_.back(), outcome));
        }
        return outcome;
    }

    /// Whether the rule allows a cheapest edge between two cells, and adds nothing to it.
    template <AnyRuleReference Rule>
    bool is_step_unaffected(const Rule& rule, Cell from, Cell to) const {
        if constexpr (T::is_square) return rule(from, to, to_direction(to.x - from.x, to.y - from.y)) == 0;
        Cost min_cost = infinite_cost;
        unsigned cheapest_direction = no_direction;
        for_each_successor(topology_, from, [&](Cell next, Cost cost, unsigned direction) {
            if (next == to && cost < min_cost) min_cost = cost, cheapest_direction = direction;
        });
        return rule(from, to, cheapest_direction) == 0;
    }

    const State* state_ = nullptr;
    View view_{};
    std::size_t first_slice_work_ = 0;
    bool is_planned_ = false;
    T topology_;
    Cell start_{};
    Request request_{};
    Progress progress_;
    typename Overlay::Search overlay_search_;
    jump_graph::JumpSearch jump_search_;
    GoalRegion<T> region_;
    ListView<Node> goals_;  // The live query's copy.
    Buffer<Cell> goal_cells_;
    Buffer<Cell> cells_;
};

}  // namespace gridwend::detail
