// Finds paths: `find_path` for one, and `Pathfinder` for many.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory_resource>
#include <type_traits>
#include <utility>

#include "cell.hpp"
#include "core/recorder.hpp"
#include "floor_cell.hpp"
#include "grid.hpp"
#include "grid_point.hpp"
#include "options.hpp"
#include "path.hpp"
#include "query/goal_filter.hpp"
#include "query/sliced_query.hpp"
#include "query/workspace.hpp"

namespace gridwend {

class SearchIndex;

/// The two ends and the turning points of an any-angle path.
using AnyAnglePath = BasicPath<GridPoint>;

namespace detail {
template <class Map>
struct AnyAngleDriver;  // In any_angle.hpp.

/// A BakedGrid or a BakedLayeredMap. baked_grid.hpp defines the function.
template <class Map>
concept BakedMap =
    requires(const Map& map, Workspace& workspace, typename Map::Node node, BasicPath<typename Map::Node>& path) {
        { find_baked_path(map, workspace, node, node, true, path) } -> std::same_as<Outcome>;
    };

template <class Node>
struct IndexDriver;  // In query/index_driver.hpp.

/// The type that a forwarding reference deduces for a SearchIndex that is not a temporary.
template <class Index>
concept LastingIndex = std::same_as<std::remove_cvref_t<Index>, SearchIndex> && std::is_lvalue_reference_v<Index>;
}  // namespace detail

/// Reusable memory for queries. Keep one for each thread; once warm it allocates nothing.
///
/// A `map` is a Grid, a HexMap, a WrappedMap or a LayeredMap. Its nodes are Cells, or FloorCells on a LayeredMap.
/// A `rule` is called as `rule(from, to)` for steps that are otherwise legal. It returns whether the step is allowed,
/// or a floating-point cost to add to it, or `forbidden`.
class Pathfinder {
public:
    /// A finder that will allocate from the default resource.
    Pathfinder() noexcept : Pathfinder(nullptr) {}
    /// A finder that will allocate from `memory`.
    explicit Pathfinder(std::pmr::memory_resource* memory) noexcept
        : workspace_(memory), path_(memory), floor_path_(memory) {}

    Pathfinder(const Pathfinder&) = delete;
    Pathfinder& operator=(const Pathfinder&) = delete;
    /// Moving ends an unfinished sliced search with `grid_changed`, because its map may have moved too.
    Pathfinder(Pathfinder&&) noexcept = default;
    Pathfinder& operator=(Pathfinder&&) noexcept = default;
    ~Pathfinder() = default;

    /// Fills `path` with a cheapest path, and returns its outcome.
    template <detail::GridMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome find(const Map& map, detail::NodeOf<Map> start, detail::NodeOf<Map> goal,
                 BasicPath<detail::NodeOf<Map>>& path, const Options& options = {}, Rule&& rule = {}) {
        return find_nearest(map, start, {goal}, path, options, rule);
    }

    /// Finds the cheapest path to any of `goals`; `path.goal_index()` says which. Goals off the map are ignored.
    template <detail::GridMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome find_nearest(const Map& map, detail::NodeOf<Map> start, ListView<detail::NodeOf<Map>> goals,
                         BasicPath<detail::NodeOf<Map>>& path, const Options& options = {}, Rule&& rule = {}) {
        return detail::run_query(workspace_, begin_query(map, options), start, goals, path, options, rule,
                                 detail::no_observer);
    }

    /// The same, but first drops the goals that `regions` cannot connect to `start`. The regions are those of `map`,
    /// for this unit or for one that can go wherever it can.
    template <detail::GridMap Map, detail::Connectivity<detail::NodeOf<Map>> AnyRegions,
              detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome find_nearest(const Map& map, AnyRegions& regions, detail::NodeOf<Map> start,
                         ListView<detail::NodeOf<Map>> goals, BasicPath<detail::NodeOf<Map>>& path,
                         const Options& options = {}, Rule&& rule = {}) {
        const auto view = begin_query(map, options);
        return detail::run_filtered_query(workspace_, view, regions, start, goals, path, options, rule);
    }

    /// Like `find` with `Engine::astar`, and calls `observer` with each `SearchEvent`.
    template <detail::GridMap Map, std::invocable<SearchEvent<detail::NodeOf<Map>>&> Observer,
              detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome trace(const Map& map, detail::NodeOf<Map> start, detail::NodeOf<Map> goal,
                  BasicPath<detail::NodeOf<Map>>& path, Observer&& observer, const Options& options = {},
                  Rule&& rule = {}) {
        const auto view = begin_query(map, options);
        detail::reset_observer(observer);
        const auto plane_observer = detail::make_plane_observer<detail::TopologyOf<Map>>(observer);
        return detail::run_query(workspace_, view, start, {goal}, path, options, rule, &plane_observer);
    }

    /// Begins a search that `advance` continues, and returns `searching` unless it is already over. The map must
    /// outlive the search; the options and the rule are copied. Any other query on this finder cancels it.
    template <detail::LastingMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome start(Map&& map, detail::NodeOf<Map> from, detail::NodeOf<Map> goal, const Options& options = {},
                  Rule rule = {}) {
        return start_nearest(map, from, {goal}, options, rule);
    }

    /// `find_nearest`, in slices.
    template <detail::LastingMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
    Outcome start_nearest(Map&& map, detail::NodeOf<Map> from, ListView<detail::NodeOf<Map>> goals,
                          const Options& options = {}, Rule rule = {}) {
        using Slices = detail::SlicedQuery<detail::ViewOf<Map>>;
        using Node = detail::NodeOf<Map>;
        const auto view = begin_query(map, options);
        const Outcome outcome = workspace_.scratch.get<Slices>().start(workspace_, view, from, goals,
                                                                       get_sliced_path<Node>(), options, rule);
        return sliced_.begin(outcome, [](Pathfinder& finder, std::size_t work_limit, bool is_moved) {
            BasicPath<Node>& path = finder.get_sliced_path<Node>();
            if (is_moved) return detail::PathWriter::fail(path, Outcome::grid_changed);
            return finder.workspace_.scratch.get<Slices>().template advance<Rule>(finder.workspace_, work_limit, path);
        });
    }

    /// Does at most `work_limit` more work, in expanded nodes. Returns `searching`, `grid_changed`, or what `find`
    /// would.
    Outcome advance(std::size_t work_limit) { return sliced_.advance(*this, work_limit); }

    /// The path of the sliced search, once it is over.
    const Path& path() const { return path_; }

    /// The same, for a search on a LayeredMap.
    const FloorPath& floor_path() const { return floor_path_; }

    /// A cheapest path on a baked map, for the options of the bake.
    template <detail::BakedMap Baked>
    Outcome find(const Baked& baked, typename Baked::Node start, typename Baked::Node goal,
                 BasicPath<typename Baked::Node>& path) {
        sliced_.cancel();
        return find_baked_path(baked, workspace_, start, goal, true, path);
    }

    /// The cost of that path alone, which is faster still; infinity where there is none.
    template <detail::BakedMap Baked>
    double cost(const Baked& baked, typename Baked::Node start, typename Baked::Node goal) {
        sliced_.cancel();
        auto& path = get_sliced_path<typename Baked::Node>();
        find_baked_path(baked, workspace_, start, goal, false, path);
        const double result = path.cost();
        detail::PathWriter::fail(path, Outcome::no_path);
        return result;
    }

    // The same queries through a SearchIndex. Without `options` they use the index's. With them, the rules of movement
    // are still the index's. Where no path names the node type, a node of a LayeredMap is written as `FloorCell{...}`.

    /// `find` through an index, with the index's options.
    template <std::same_as<SearchIndex> Index, class Node>
    Outcome find(const Index& index, std::type_identity_t<Node> start, std::type_identity_t<Node> goal,
                 BasicPath<Node>& path) {
        return find_nearest(index, start, {goal}, path, index.get_options());
    }

    /// The same, with this call's options and rule.
    template <std::same_as<SearchIndex> Index, class Node, detail::StepRule<Node> Rule = detail::NoRule>
    Outcome find(const Index& index, std::type_identity_t<Node> start, std::type_identity_t<Node> goal,
                 BasicPath<Node>& path, const Options& options, Rule&& rule = {}) {
        return find_nearest(index, start, {goal}, path, options, rule);
    }

    /// `find_nearest` through an index, with the index's options.
    template <std::same_as<SearchIndex> Index, class Node>
    Outcome find_nearest(const Index& index, std::type_identity_t<Node> start,
                         ListView<std::type_identity_t<Node>> goals, BasicPath<Node>& path) {
        return find_nearest(index, start, goals, path, index.get_options());
    }

    /// The same, with this call's options and rule.
    template <std::same_as<SearchIndex> Index, class Node, detail::StepRule<Node> Rule = detail::NoRule>
    Outcome find_nearest(const Index& index, std::type_identity_t<Node> start,
                         ListView<std::type_identity_t<Node>> goals, BasicPath<Node>& path, const Options& options,
                         Rule&& rule = {}) {
        return find_through_index<Node>(index, start, goals, path, options, rule, true);
    }

    /// What `path.cost()` would be, without the time to write the cells.
    template <std::same_as<SearchIndex> Index, class Node = Cell>
    double cost(const Index& index, Node start, std::type_identity_t<Node> goal) {
        return cost(index, start, goal, index.get_options());
    }

    /// The same, with this call's options and rule.
    template <std::same_as<SearchIndex> Index, class Node = Cell, detail::StepRule<Node> Rule = detail::NoRule>
    double cost(const Index& index, Node start, std::type_identity_t<Node> goal, const Options& options,
                Rule&& rule = {}) {
        BasicPath<Node>& path = get_sliced_path<Node>();
        find_through_index<Node>(index, start, {goal}, path, options, rule, false);
        const double result = path.cost();
        detail::PathWriter::fail(path, Outcome::no_path);
        return result;
    }

    /// `start` through an index, with the index's options.
    template <detail::LastingIndex Index, class Node = Cell>
    Outcome start(Index&& index, Node from, std::type_identity_t<Node> goal) {
        return start_nearest(index, from, {goal}, index.get_options());
    }

    /// The same, with this call's options and rule.
    template <detail::LastingIndex Index, class Node = Cell, detail::StepRule<Node> Rule = detail::NoRule>
    Outcome start(Index&& index, Node from, std::type_identity_t<Node> goal, const Options& options, Rule rule = {}) {
        return start_nearest(index, from, {goal}, options, rule);
    }

    /// `start_nearest` through an index, with the index's options.
    template <detail::LastingIndex Index, class Node = Cell>
    Outcome start_nearest(Index&& index, Node from, ListView<std::type_identity_t<Node>> goals) {
        return start_nearest(index, from, goals, index.get_options());
    }

    /// The same, with this call's options and rule.
    template <detail::LastingIndex Index, class Node = Cell, detail::StepRule<Node> Rule = detail::NoRule>
    Outcome start_nearest(Index&& index, Node from, ListView<std::type_identity_t<Node>> goals, const Options& options,
                          Rule rule = {}) {
        using Driver = detail::IndexDriver<Node>;
        return Driver::with_arguments(
            index, options, [&, from, goals]<class View>(const View& view, const Options& merged) {
                sliced_.cancel();
                const Outcome outcome =
                    Driver::start(workspace_, index, view, from, goals, get_sliced_path<Node>(), merged, rule);
                return sliced_.begin(outcome, [](Pathfinder& finder, std::size_t work_limit, bool is_moved) {
                    BasicPath<Node>& path = finder.get_sliced_path<Node>();
                    if (is_moved) return detail::PathWriter::fail(path, Outcome::grid_changed);
                    return Driver::template advance<View, Rule>(finder.workspace_, work_limit, path);
                });
            });
    }

    /// Fills `path` with a near-optimal path of straight segments for a disc of `options.unit_radius`. Defined in
    /// any_angle.hpp.
    template <class Map, class Rule = detail::NoRule>
    Outcome find_any_angle_path(const Map& map, GridPoint start, GridPoint goal, AnyAnglePath& path,
                                const Options& options, Rule&& rule = {}) {
        sliced_.cancel();
        return detail::AnyAngleDriver<Map>::find_path(*this, workspace_, map, start, goal, path, options, rule);
    }

    /// The same with default options, which for a SearchIndex are its own.
    template <class Map>
    Outcome find_any_angle_path(const Map& map, GridPoint start, GridPoint goal, AnyAnglePath& path) {
        if constexpr (std::same_as<Map, SearchIndex>) {
            return find_any_angle_path(map, start, goal, path, map.get_options());
        } else {
            return find_any_angle_path(map, start, goal, path, Options{});
        }
    }

    /// What the latest query did.
    Stats stats() const { return workspace_.stats; }

    /// The bytes that the finder has allocated.
    std::size_t bytes_used() const { return workspace_.bytes_used() + path_.bytes_used() + floor_path_.bytes_used(); }

private:
    /// Rejects invalid options before anything changes.
    template <detail::GridMap Map>
    GRIDWEND_INLINE detail::ViewOf<Map> begin_query(const Map& map, const Options& options) {
        using detail::get_view;
        get_view(map).validate(options);
        sliced_.cancel();
        return get_view(map);
    }

    template <class Node, class Index, class Rule>
    GRIDWEND_INLINE Outcome find_through_index(const Index& index, Node start, ListView<Node> goals,
                                               BasicPath<Node>& path, const Options& options, Rule& rule,
                                               bool needs_cells) {
        using Driver = detail::IndexDriver<Node>;
        return Driver::with_arguments(
            index, options,
            [&, start, goals, needs_cells](const auto& view, const Options& merged) GRIDWEND_INLINE_LAMBDA {
                sliced_.cancel();
                return Driver::find(workspace_, index, view, start, goals, path, merged, rule, needs_cells);
            });
    }

    template <class Node>
    BasicPath<Node>& get_sliced_path() {
        if constexpr (std::same_as<Node, Cell>) {
            return path_;
        } else {
            return floor_path_;
        }
    }

    detail::Workspace workspace_;
    Path path_;
    FloorPath floor_path_;
    detail::SliceControl<Pathfinder> sliced_;
};

/// A cheapest path. For many queries, a Pathfinder is faster.
template <detail::GridMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
BasicPath<detail::NodeOf<Map>> find_path(const Map& map, detail::NodeOf<Map> start, detail::NodeOf<Map> goal,
                                         const Options& options = {}, Rule&& rule = {}) {
    BasicPath<detail::NodeOf<Map>> path;
    Pathfinder().find(map, start, goal, path, options, rule);
    return path;
}

/// A cheapest path to any of `goals`; its `goal_index()` says which.
template <detail::GridMap Map, detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
BasicPath<detail::NodeOf<Map>> find_nearest(const Map& map, detail::NodeOf<Map> start,
                                            ListView<detail::NodeOf<Map>> goals, const Options& options = {},
                                            Rule&& rule = {}) {
    BasicPath<detail::NodeOf<Map>> path;
    Pathfinder().find_nearest(map, start, goals, path, options, rule);
    return path;
}

/// The same, but first drops the goals that `regions` cannot connect to `start`.
template <detail::GridMap Map, detail::Connectivity<detail::NodeOf<Map>> AnyRegions,
          detail::StepRule<detail::NodeOf<Map>> Rule = detail::NoRule>
BasicPath<detail::NodeOf<Map>> find_nearest(const Map& map, AnyRegions& regions, detail::NodeOf<Map> start,
                                            ListView<detail::NodeOf<Map>> goals, const Options& options = {},
                                            Rule&& rule = {}) {
    BasicPath<detail::NodeOf<Map>> path;
    Pathfinder().find_nearest(map, regions, start, goals, path, options, rule);
    return path;
}

}  // namespace gridwend
