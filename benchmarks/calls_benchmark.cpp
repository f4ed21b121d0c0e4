// Every public call on every map type, each timed singly for its median and its worst 1%.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <gridwend/io/ascii.hpp>
#include <gridwend/io/csv.hpp>
#include <gridwend/io/moving_ai.hpp>
#include <gridwend/io/svg.hpp>

#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {

/// Calls too quick for the clock are timed this many at once.
constexpr std::size_t batch_size = 64;

/// Every sample is a different query, up to the scene's thousand. `call` returns a part of its result.
void time_calls(State& state, std::size_t batch, const std::function<double()>& call) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> samples;
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(batch))) {
        const auto start_time = Clock::now();
        for (std::size_t i = 0; i < batch; ++i) benchmark::DoNotOptimize(call());
        samples.push_back(std::chrono::duration<double>(Clock::now() - start_time).count() /
                          static_cast<double>(batch));
    }
    std::ranges::sort(samples);
    state.counters["median_s"] = samples[samples.size() / 2];
    state.counters["worst_1%_s"] = samples[samples.size() * 99 / 100];
}

/// Makes `map` a view of `grid`. A layered map has it on two floors, with stairs at four of the queries' goals.
template <class Map>
void make_map_of(std::optional<Map>& map, [[maybe_unused]] const Grid& grid, [[maybe_unused]] const Queries& queries) {
    if constexpr (std::is_same_v<Map, HexMap>) {
        map.emplace(grid, HexLayout::odd_rows);
    } else if constexpr (std::is_same_v<Map, WrappedMap>) {
        map.emplace(grid, Wrap::both);
    } else if constexpr (std::is_same_v<Map, LayeredMap>) {
        map.emplace().add_floor(grid);
        map->add_floor(grid);
        for (std::size_t i = 0; i < 4; ++i)
            map->add_stairs({queries[i].goal.x, queries[i].goal.y, 0}, {queries[i].goal.x, queries[i].goal.y, 1});
    }
}

/// What a game keeps between calls. Each object is made by the first call that uses it, which is not timed.
template <class Map>
class CallContext {
public:
    using Node = typename Map::Node;
    static constexpr bool is_layered = std::is_same_v<Map, LayeredMap>;
    using Baked = std::conditional_t<is_layered, BakedLayeredMap, BakedGrid>;

    Grid grid;
    Pathfinder finder;
    BasicPath<Node> path;
    Query query{};
    Node start{}, goal{};  // Those of `query`. On a layered map the goal is on the second floor.

    explicit CallContext(const Scene& scene) : grid(scene.grid), queries_(scene.queries) {
        make_map_of(map_, grid, queries_);
    }

    static Node to_node(Cell cell, [[maybe_unused]] int floor = 0) {
        if constexpr (is_layered) {
            return {cell.x, cell.y, floor};
        } else {
            return cell;
        }
    }

    void select_next_query() {
        query_index_ = query_index_ + 1 == queries_.size() ? 0 : query_index_ + 1;
        query = queries_[query_index_];
        start = to_node(query.start);
        goal = to_node(query.goal, 1);
    }

    /// Puts a wall on the query's start, or removes the wall of the last call.
    void edit_grid() {
        grid.set(edited_cell_.value_or(query.start), edited_cell_ ? 1 : wall);
        edited_cell_ = edited_cell_ ? std::nullopt : std::optional(query.start);
    }

    const Map& get_map() const {
        if constexpr (std::is_same_v<Map, Grid>) return grid;
        return map_.value();
    }

    Regions& get_regions() { return regions_ ? *regions_ : regions_.emplace(get_map()); }
    const Baked& get_baked() { return baked_ ? *baked_ : baked_.emplace(get_map()); }

    DistanceField& get_field() {
        if (!field_) field_.emplace().build(get_map(), goal);
        return *field_;
    }

    SearchIndex& get_index() {
        if (!index_) index_.emplace(get_map()).apply_edits();
        return *index_;
    }

    /// One of the paths of the first 16 calls.
    const BasicPath<Node>& get_sample_path() {
        for (; sample_paths_.size() < 16; select_next_query())
            sample_paths_.push_back(find_path(get_map(), start, goal));
        return sample_paths_[query_index_ % 16];
    }

    /// It has up to 200 agents, each with a goal.
    BasicCrowd<Node>& get_crowd() {
        if (crowd_) return *crowd_;
        crowd_.emplace(get_map());
        for (int i = 0; i < 200; ++i, select_next_query()) {
            if (crowd_->can_add_agent(start)) crowd_->set_goal(agents_.emplace_back(crowd_->add_agent(start)), goal);
        }
        return *crowd_;
    }

    /// For after `get_crowd`.
    AgentId get_agent() const { return agents_[query_index_ % agents_.size()]; }

private:
    const Queries& queries_;
    std::size_t query_index_ = 0;
    std::optional<Map> map_;  // Empty for a Grid.
    std::optional<Cell> edited_cell_;
    std::optional<Regions> regions_;
    std::optional<Baked> baked_;
    std::optional<DistanceField> field_;
    std::optional<SearchIndex> index_;
    std::vector<BasicPath<Node>> sample_paths_;
    std::optional<BasicCrowd<Node>> crowd_;
    std::vector<AgentId> agents_;
};

/// The id of the benchmark that ran last, and its CallContext.
std::pair<std::string, std::shared_ptr<void>>& get_latest_context() {
    static std::pair<std::string, std::shared_ptr<void>> latest;
    return latest;
}

/// Registers calls as "calls/<scene>/<map type>/<call>".
template <class Map>
struct CallTable {
    SceneSource source;
    std::string map_name;

    template <class Call>
    void operator()(const char* name, Call call, std::size_t batch = 1) const {
        add_call(name, batch, [call](CallContext<Map>& context) {
            if constexpr (std::is_void_v<decltype(call(context))>) {
                call(context);
                return 0.0;
            } else {
                return static_cast<double>(call(context));
            }
        });
    }

    void add_call(const char* name, std::size_t batch, const std::function<double(CallContext<Map>&)>& call) const {
        const std::string id = source.name + map_name + name;
        add_benchmark("calls", source, map_name + "/" + name, [=](State& state, const Scene& scene) {
            // Google Benchmark calls this several times, and a context may hold a bake, so the latest one is kept.
            auto& [owner, storage] = get_latest_context();
            const bool is_new = std::exchange(owner, id) != id;
            if (is_new) storage = std::make_shared<CallContext<Map>>(scene);
            auto& context = *static_cast<CallContext<Map>*>(storage.get());
            const auto call_next = [&] { return context.select_next_query(), call(context); };
            if (is_new) call_next();
            time_calls(state, batch, call_next);
        });
    }
};

GridPoint to_centre(Cell cell) { return {cell.x + 0.5, cell.y + 0.5}; }

template <class Map>
void add_query_calls(const CallTable<Map>& add) {
    using C = CallContext<Map>&;
    add("get_neighbors", [](C c) { return c.get_map().get_neighbors(c.start).size(); }, batch_size);
    add("get_distance", [](C c) { return c.get_map().get_distance(c.start, c.to_node(c.query.goal)); }, batch_size);
    add("find_path", [](C c) { return find_path(c.get_map(), c.start, c.goal).size(); });
    add("Pathfinder.find", [](C c) { c.finder.find(c.get_map(), c.start, c.goal, c.path); });
    add("Pathfinder.find_astar",
        [](C c) { c.finder.find(c.get_map(), c.start, c.goal, c.path, {.engine = Engine::astar}); });
    add("Pathfinder.find_nearest",
        [](C c) { c.finder.find_nearest(c.get_map(), c.start, {c.goal, c.get_sample_path().back()}, c.path); });
    add("Pathfinder.find_nearest_regions",
        [](C c) { c.finder.find_nearest(c.get_map(), c.get_regions(), c.start, {c.goal}, c.path); });
    add("Pathfinder.trace", [](C c) { c.finder.trace(c.get_map(), c.start, c.goal, c.path, [](const auto&) {}); });
    add("Pathfinder.start_and_advance_100", [](C c) {
        for (Outcome outcome = c.finder.start(c.get_map(), c.start, c.goal); outcome == Outcome::searching;)
            outcome = c.finder.advance(100);
    });
    add("Path.waypoints", [](C c) { return c.get_sample_path().waypoints().size(); });
    add("smooth", [](C c) { return smooth(c.get_map(), c.get_sample_path()).size(); });
    add("line_of_sight", [](C c) { return line_of_sight(c.get_map(), c.start, c.to_node(c.query.goal)); }, batch_size);
    add("compute_field_of_view_20", [](C c) {
        int count = 0;
        compute_field_of_view(c.get_map(), c.start, 20, [&](auto) { ++count; });
        return count;
    });
    if constexpr (std::is_same_v<Map, Grid> || std::is_same_v<Map, WrappedMap>) {
        add("find_any_angle_path",
            [](C c) { return find_any_angle_path(c.get_map(), to_centre(c.start), to_centre(c.goal)).size(); });
        add(
            "line_of_sight_points",
            [](C c) { return line_of_sight(c.get_map(), to_centre(c.start), to_centre(c.goal)); }, batch_size);
    }
}

template <class Map>
void add_field_calls(const CallTable<Map>& add) {
    using C = CallContext<Map>&;
    add("DistanceField.build", [](C c) { c.get_field().build(c.get_map(), c.goal); });
    add("DistanceField.build_flee", [](C c) { c.get_field().build_flee(c.get_map(), {c.goal}); });
    add("DistanceField.build_range_10", [](C c) { c.get_field().build_range(c.get_map(), c.goal, {.max_cost = 10}); });
    add("DistanceField.apply_edits", [](C c) {
        DistanceField& field = c.get_field();
        c.edit_grid();
        field.apply_edits(c.get_map());
    });
    add("DistanceField.cost", [](C c) { return c.get_field().cost(c.start); }, batch_size);
    add("DistanceField.next", [](C c) { return c.get_field().next(c.start).x; }, batch_size);
    add("DistanceField.path", [](C c) { c.get_field().path(c.start, c.path); });
    add("DistanceField.cells", [](C c) { return c.get_field().template cells<typename Map::Node>().size(); });
    if constexpr (!std::is_same_v<Map, HexMap>)
        add(
            "DistanceField.get_direction",
            [](C c) { return c.get_field().get_direction(to_centre(c.query.start), 0).x; }, batch_size);
    add("Regions", [](C c) { return Regions(c.get_map()).count(); });
    add("Regions.connected", [](C c) { return c.get_regions().connected(c.start, c.goal); }, batch_size);
    add("Regions.size", [](C c) { return c.get_regions().size(c.goal); }, batch_size);
    add("Regions.cells", [](C c) { return c.get_regions().cells(c.goal).size(); });
    add("Regions.would_cut",
        [](C c) { return c.get_regions().would_cut(c.get_sample_path().front(), c.start, c.goal); });
    add("Regions.update", [](C c) { c.edit_grid(), c.get_regions().update(); });
}

template <class Map>
void add_accelerator_and_crowd_calls(const CallTable<Map>& add) {
    using C = CallContext<Map>&;
    add("SearchIndex", [](C c) { return SearchIndex(c.get_map()).apply_edits(); });
    add("SearchIndex.apply_edits", [](C c) { c.edit_grid(), c.get_index().apply_edits(); });
    add("SearchIndex.find", [](C c) { c.finder.find(c.get_index(), c.start, c.goal, c.path); });
    add("SearchIndex.cost", [](C c) { return c.finder.cost(c.get_index(), c.start, c.goal); });
    add("Baked", [](C c) { return typename CallContext<Map>::Baked(c.get_map()).bytes_used(); });
    add("Baked.find", [](C c) { c.finder.find(c.get_baked(), c.start, c.goal, c.path); });
    add("Baked.cost", [](C c) { return c.finder.cost(c.get_baked(), c.start, c.goal); });
    add("Crowd", [](C c) { return BasicCrowd<typename Map::Node>(c.get_map()).bytes_used(); });
    add(
        "Crowd.add_and_remove_agent",
        [](C c) {
            if (auto& crowd = c.get_crowd(); crowd.can_add_agent(c.start)) crowd.remove_agent(crowd.add_agent(c.start));
        },
        batch_size);
    add("Crowd.find_agent", [](C c) { return c.get_crowd().find_agent(c.start).has_value(); }, batch_size);
    add("Crowd.set_goal_and_move_agents", [](C c) {
        auto& crowd = c.get_crowd();
        crowd.set_goal(c.get_agent(), c.goal);
        crowd.move_agents();
    });
    if constexpr (!CallContext<Map>::is_layered) add("Svg", [](C c) { return Svg(c.get_map()).str().size(); });
}

struct FourNeighbourSpace {
    using Node = Cell;
    const Grid* grid;

    template <class Step>
    void successors(Cell c, Step step) const {
        for (const Cell to : {Cell{c.x + 1, c.y}, {c.x - 1, c.y}, {c.x, c.y + 1}, {c.x, c.y - 1}}) {
            if (grid->at(to) != wall) step(to, grid->at(to));
        }
    }
};

void add_grid_calls(const CallTable<Grid>& add) {
    using C = CallContext<Grid>&;
    add("Grid", [](C c) { return Grid(c.grid.width(), c.grid.height()).bytes_used(); });
    add("Grid.generate", [](C c) {
        return Grid::generate(c.grid.width(), c.grid.height(), [&](Cell cell) { return c.grid.at(cell); }).bytes_used();
    });
    add("Grid.copy", [](C c) { return Grid(c.grid).bytes_used(); });
    add("Grid.at", [](C c) { return c.grid.at(c.goal); }, batch_size);
    add("Grid.set", [](C c) { c.edit_grid(); }, batch_size);
    add("Grid.fill_8x8", [](C c) { c.grid.fill({c.goal.x, c.goal.y, 8, 8}, c.grid.at(c.goal) == wall); });
    add(
        "GridTransform",
        [](C c) {
            const GridTransform transform({0, 0}, 32);
            return transform.to_cell(transform.to_world(c.goal)).x;
        },
        batch_size);
    add("AStar.find", [](C c) {
        const FourNeighbourSpace space{&c.grid};
        AStar(space, [](Cell a, Cell b) {
            return std::abs(a.x - b.x) + std::abs(a.y - b.y);
        }).find(c.start, c.goal, c.path);
    });
    add("draw_ascii", [](C c) { return draw_ascii(c.grid).size(); });
}

/// A line for each row, with `floor` or `blocked` for each cell.
std::string format_rows(const Grid& grid, const char* floor, const char* blocked) {
    std::string text;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) text += grid.at({x, y}) == wall ? blocked : floor;
        text += '\n';
    }
    return text;
}

std::string format_moving_ai_map(const Scene& scene) {
    return "type octile\nheight " + std::to_string(scene.grid.height()) + "\nwidth " +
           std::to_string(scene.grid.width()) + "\nmap\n" + format_rows(scene.grid, ".", "@");
}

std::string format_scenario(const Scene& scene) {
    std::string text = "version 1\n";
    for (const auto [start, goal] : scene.queries) {
        text += "0\tcaves.map";
        for (const int number : {scene.grid.width(), scene.grid.height(), start.x, start.y, goal.x, goal.y})
            text += "\t" + std::to_string(number);
        text += "\t12.34567890\n";
    }
    return text;
}

/// io/editors_benchmark.cpp has the Tiled and LDtk readers.
void add_reader_calls(const SceneSource& source) {
    using Text = const std::string&;
    // Each reader's value() throws if the text was rejected, so a failure is never timed.
    const auto add = [&](const char* name, std::string (*format)(const Scene&), double (*read)(Text)) {
        add_benchmark("calls", source, std::string("square/") + name, [=](State& state, const Scene& scene) {
            time_calls(state, 1, [read, text = format(scene)] { return read(text); });
        });
    };
    add(
        "read_ascii", [](const Scene& scene) { return draw_ascii(scene.grid); },
        [](Text text) -> double { return read_ascii(text).value().grid.width(); });
    add(
        "read_csv", [](const Scene& scene) { return format_rows(scene.grid, "0,", "1,"); },
        [](Text text) -> double { return read_csv(text, TileLegend::empty_is_floor()).value().width(); });
    add("read_moving_ai_map", format_moving_ai_map,
        [](Text text) -> double { return read_moving_ai_map(text).value().width(); });
    add("read_moving_ai_scenario", format_scenario,
        [](Text text) { return read_moving_ai_scenario(text).value().back().cost; });
}

template <class Map>
void add_map_calls(const CallTable<Map>& table) {
    add_query_calls(table);
    add_field_calls(table);
    add_accelerator_and_crowd_calls(table);
}

void add_calls() {
    // 1620 by 1620 has ten times the cells of 512 by 512.
    for (const int side : {64, 512, 1620}) {
        const SceneSource source = make_source(MapKind::caves, side, 1000);
        add_grid_calls({source, "square"});
        add_reader_calls(source);
        add_map_calls<Grid>({source, "square"});
        add_map_calls<HexMap>({source, "hex"});
        add_map_calls<WrappedMap>({source, "wrapped"});
        add_map_calls<LayeredMap>({source, "layered"});
    }
}

const Registration calls_registration(add_calls);

}  // namespace
}  // namespace bench
