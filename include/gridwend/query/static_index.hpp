// What a BakedGrid holds: a snapshot of its map, and the best index that the budget allowed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

#include "../engines/hex_straightening.hpp"
#include "canonical_path_finder.hpp"
#include "map_snapshot.hpp"
#include "method_selection.hpp"
#include "workspace.hpp"

namespace gridwend::detail {

/// Hides the map type and the indices, so that a program compiles them only where it bakes.
template <class Node>
class StaticIndexInterface {
public:
    StaticIndexInterface(const StaticIndexInterface&) = delete;
    StaticIndexInterface& operator=(const StaticIndexInterface&) = delete;

    /// Without `needs_cells`, `path` may get only its outcome and its cost.
    virtual Outcome find_path(Workspace& workspace, Node start, Node goal, bool needs_cells,
                              BasicPath<Node>& path) const = 0;

    virtual BakeMethod get_method() const = 0;
    virtual bool is_cancelled() const = 0;
    virtual Cell get_extent() const = 0;
    /// For a map that is not layered.
    virtual int get_terrain(Cell cell) const = 0;
    virtual std::size_t bytes_used() const = 0;

    virtual ~StaticIndexInterface() = default;

protected:
    StaticIndexInterface() = default;
};

template <MapView View, class Node = typename View::Topology::Node>
class StaticIndex final : public StaticIndexInterface<Node> {
public:
    StaticIndex(const View& source, const Options& options, const BakeOptions& bake_options,
                std::pmr::memory_resource* memory)
        : snapshot_(source, options, memory),
          topology_(snapshot_.get_view().make_topology(make_profile(snapshot_.get_options()))),
          canonical_paths_(topology_),
          work_per_expansion_(estimate_work_per_expansion()),
          method_(LiveMethod{{snapshot_.get_view(), snapshot_.get_options(), memory}}) {
        BuildBudget budget(bake_options.memory_budget, bake_options.progress);
        budget.report_progress(0);
        WorkCounter counter{*this, Workspace(memory), BasicPath<Node>(memory)};
        MethodSelector(snapshot_.get_view(), make_profile(snapshot_.get_options()), counter, budget, method_, memory)
            .run(bake_options.method);
        // Even if every query turns out to be local, the index bounds the time of the slowest.
        if (bake_options.method == BakeMethod::automatic && get_method() != BakeMethod::cell_labels &&
            get_method() != BakeMethod::live)
            threshold_ = measure_local_query_threshold(snapshot_.get_view(), counter);
        is_cancelled_ = budget.is_cancelled();
        budget.report_progress(1);
    }

    Outcome find_path(Workspace& workspace, Node start_node, Node goal_node, bool needs_cells,
                      BasicPath<Node>& path) const override {
        workspace.stats = {Engine::baked, 0};
        if (!topology_.contains(start_node) || !topology_.contains(goal_node))
            return PathWriter::fail(path, Outcome::outside_grid);
        const Cell start = topology_.to_cell(start_node);
        const Cell goal = topology_.to_cell(goal_node);
        if (!canonical_paths_.is_traversable(start)) return PathWriter::fail(path, Outcome::blocked_start);
        if (!canonical_paths_.is_traversable(goal)) return PathWriter::fail(path, Outcome::blocked_goal);

        PathClearGuard guard(path);
        if (!canonical_paths_.try_path(start, goal, needs_cells, path) &&
            (!threshold_.is_local(start, goal) ||
             search_live(workspace, start, goal, threshold_.work_limit, path) == Outcome::searching))
            search_index(workspace, start, goal, needs_cells, path);
        workspace.stats.engine = Engine::baked;
        return guard.dismiss();
    }

    BakeMethod get_method() const override {
        return std::visit([](const auto& method) { return method.method; }, method_);
    }
    bool is_cancelled() const override { return is_cancelled_; }
    Cell get_extent() const override { return topology_.get_extent(); }
    int get_terrain(Cell cell) const override { return snapshot_.get_source_terrain(cell); }
    std::size_t bytes_used() const override {
        return snapshot_.bytes_used() + std::visit([](const auto& method) { return method.bytes_used(); }, method_);
    }

private:
    static constexpr bool is_square = View::Topology::is_square;
    using Memory = BakedScratch<Deferred<overlay::Overlay<>, View>>;

    /// The WorkMeasure of this index.
    struct WorkCounter {
        const StaticIndex& index;
        Workspace workspace;
        BasicPath<Node> path;

        std::uint64_t get_live_work(Cell start, Cell goal, std::uint64_t limit) {
            if (index.search_live(workspace, start, goal, limit, path) == Outcome::searching) return limit;
            return min_value(workspace.stats.expansions * index.work_per_expansion_, limit);
        }

        std::optional<std::uint64_t> get_index_work(Cell start, Cell goal) {
            if (index.canonical_paths_.try_path(start, goal, false, path)) return 0;
            const IndexResult result =
                index.query_method({start, goal, nullptr}, workspace.scratch.template get<Memory>());
            return result.cost < infinite_cost ? std::optional(result.work) : std::nullopt;
        }
    };

    GRIDWEND_INLINE IndexResult query_method(const IndexQuery& query, Memory& scratch) const {
        if constexpr (is_square) {
            // Inlined, because these queries take only tens of nanoseconds.
            if (const auto* method = std::get_if<CellLabelsMethod<Deferred<DefaultMovementModel, View>>>(&method_))
                return method->find_path(query, scratch);
        }
        return visit_method(query, scratch);
    }

    GRIDWEND_NOINLINE IndexResult visit_method(const IndexQuery& query, Memory& scratch) const {
        return std::visit([&](const auto& method) { return method.find_path(query, scratch); }, method_);
    }

    GRIDWEND_INLINE void search_index(Workspace& workspace, Cell start, Cell goal, bool needs_cells,
                                      BasicPath<Node>& path) const {
        Memory& scratch = workspace.scratch.template get<Memory>();
        Buffer<Cell>* cells = &scratch.cells;
        if constexpr (is_square) cells = &PathWriter::get_nodes(path);
        const IndexResult result = query_method({start, goal, needs_cells ? cells : nullptr}, scratch);
        workspace.stats.expansions += result.expansion_count;
        if (result.cost == IndexResult::unknown_cost) {
            search_live(workspace, start, goal, UINT64_MAX, path);
        } else if (result.cost == infinite_cost) {
            PathWriter::fail(path, Outcome::no_path);
        } else if (is_square || !needs_cells) {
            PathWriter::finish(path, Outcome::found, result.cost, topology_.get_scale());
        } else if constexpr (!is_square) {
            if (has_hex_cells(topology_)) straighten_hex_path(topology_, NoRuleReference{}, *cells);
            write_path(topology_, *cells, Outcome::found, result.cost, path);
        }
    }

    /// The typical work of one expansion of the live search, which depends on its engine.
    std::uint64_t estimate_work_per_expansion() const {
        constexpr std::uint64_t astar_work = 35, uniform_jump_work = 100, weighted_jump_work = 170;
        if (snapshot_.get_view().get_floor_count() == 0 || has_hex_cells(topology_)) return astar_work;
        const auto& floor = topology_.get_floor(Cell{0, 0});
        if (!is_jps_beneficial(floor.get_model())) return astar_work;
        return floor.get_model().get_storage().is_uniform() ? uniform_jump_work : weighted_jump_work;
    }

    /// Returns `searching` if it reaches `work_limit`.
    GRIDWEND_NOINLINE Outcome search_live(Workspace& workspace, Cell start, Cell goal, std::uint64_t work_limit,
                                          BasicPath<Node>& path) const {
        const auto expansion_limit =
            static_cast<std::size_t>(min_value<std::uint64_t>(work_limit / work_per_expansion_, SIZE_MAX));
        NoRule rule;
        return run_query(workspace, snapshot_.get_view(), topology_.to_node(start), {topology_.to_node(goal)}, path,
                         snapshot_.get_options(), rule, no_observer,
                         work_limit == UINT64_MAX ? SIZE_MAX : expansion_limit);
    }

    MapSnapshot<View> snapshot_;
    typename View::Topology topology_;
    CanonicalPathFinder<typename View::Topology> canonical_paths_;
    std::uint64_t work_per_expansion_;
    LocalQueryThreshold threshold_;
    MethodVariant<View> method_;
    bool is_cancelled_ = false;
};

}  // namespace gridwend::detail
