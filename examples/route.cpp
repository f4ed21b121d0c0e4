// Finds a path on a map file, or runs every query of a Moving AI scenario.
#include <chrono>
#include <map>

#include <gridwend/gridwend.hpp>
#include <gridwend/io/moving_ai.hpp>
#include <gridwend/io/svg.hpp>

#include "common/arguments.hpp"
#include "common/map_loader.hpp"
#include "common/parse.hpp"
#include "common/report.hpp"

using namespace gridwend;
using namespace example;
namespace fs = std::filesystem;

namespace {

/// The start and the goal, from the command line or the map's markers. Tiled maps use Tiled's coordinates.
std::pair<Cell, Cell> get_endpoints(const LoadedMap& map, const RouteArguments& arguments) {
    const std::vector<Cell> tiles = parse_cells(arguments.cells);
    if (tiles.empty() && map.start && map.goal) return {*map.start, *map.goal};
    if (tiles.size() != 2) throw std::runtime_error("give a start and a goal after the map, as in 0,0 5,5");
    for (const Cell tile : tiles) {
        if (map.grid.contains(map.to_cell(tile))) continue;
        throw std::runtime_error(std::format("{} is off the map, which is {} by {} from {}", format_cell(tile),
                                             map.grid.width(), map.grid.height(), format_cell(map.origin)));
    }
    return {map.to_cell(tiles[0]), map.to_cell(tiles[1])};
}

/// `space` is the grid of `map`, or a HexMap of it.
bool run_query(const auto& space, const LoadedMap& map, const RouteArguments& arguments) {
    const auto [start, goal] = get_endpoints(map, arguments);
    const auto to_tile = [&](Cell cell) { return map.to_tile(cell); };

    Pathfinder finder;
    Path path;
    Recorder search;
    if (arguments.draws_search) {
        finder.trace(space, start, goal, path, search, arguments.options);
    } else {
        finder.find(space, start, goal, path, arguments.options);
    }
    print_result(map.grid, start, goal, path, finder.stats().expansions, to_tile);

    const std::vector<Cell> waypoints =
        arguments.smooths_path ? smooth(space, path, arguments.options) : std::vector<Cell>();
    if (!waypoints.empty()) std::cout << "waypoints: " << format_cells(waypoints, to_tile) << '\n';

    if (arguments.svg_path) {
        Svg svg(space);
        svg.title(fs::path(arguments.file_path).filename().string() + ", " +
                  format_summary(to_tile(start), to_tile(goal), path));
        svg.path(path).path(waypoints, colors::smoothed);
        if (!path) svg.mark(start, colors::start).mark(goal, colors::goal);
        if (arguments.draws_search) svg.search(search);
        if (arguments.draws_field) {
            DistanceField field;
            field.build(space, goal, {arguments.options.moves});
            svg.field(field);
        }
        write_file(*arguments.svg_path, svg.str());
    }
    return static_cast<bool>(path);
}

/// A scenario often names its map with directories that existed only on its author's machine.
fs::path find_scenario_map(const fs::path& scenario_path, const fs::path& map_name) {
    for (const fs::path& candidate : {map_name.filename(), map_name.relative_path()}) {
        if (fs::is_regular_file(scenario_path.parent_path() / candidate))
            return scenario_path.parent_path() / candidate;
    }
    throw std::runtime_error(std::format("{}: its map {} is not in the same directory: name the file with --map",
                                         scenario_path.string(), map_name.filename().string()));
}

bool run_scenario(const RouteArguments& arguments) {
    if (arguments.svg_path || arguments.smooths_path || !arguments.cells.empty()) {
        throw std::runtime_error("cells, --svg and --smooth are for one path on a map, not for a scenario");
    }
    const std::string& file_path = arguments.file_path;
    const auto queries = get_value(read_moving_ai_scenario(get_value(read_file(file_path), file_path)), file_path);
    if (queries.empty()) throw std::runtime_error(file_path + ": there are no queries");

    std::map<std::string, LoadedMap> maps;
    Pathfinder finder;
    Path path;
    std::size_t match_count = 0;
    std::chrono::duration<double, std::micro> search_time{};
    for (const ScenarioQuery& query : queries) {
        const auto [entry, is_new] = maps.try_emplace(query.map);
        LoadedMap& map = entry->second;
        if (is_new)
            map = load_map(arguments.scenario_map_path ? fs::path(*arguments.scenario_map_path)
                                                       : find_scenario_map(file_path, query.map),
                           arguments.map_options);
        if (query.map_width != 0 && (query.map_width != map.grid.width() || query.map_height != map.grid.height())) {
            throw std::runtime_error(std::format("{}: it is for a map of {} by {}, but the map is {} by {}", file_path,
                                                 query.map_width, query.map_height, map.grid.width(),
                                                 map.grid.height()));
        }
        const auto start_time = std::chrono::steady_clock::now();
        map.visit([&](const auto& space) { finder.find(space, query.start, query.goal, path, arguments.options); });
        search_time += std::chrono::steady_clock::now() - start_time;
        if (path && query.matches(path.cost())) {
            ++match_count;
        } else {
            std::cout << std::format("{}; published {:.4f}\n", format_summary(query.start, query.goal, path),
                                     query.cost);
        }
    }
    std::cout << std::format("{} of {} queries match the published costs\n{:.1f} microseconds per query\n", match_count,
                             queries.size(), search_time.count() / static_cast<double>(queries.size()));
    return match_count == queries.size();
}

bool run_route(const RouteArguments& arguments) {
    if (get_extension(arguments.file_path) == ".scen") return run_scenario(arguments);
    if (arguments.scenario_map_path) throw std::runtime_error("--map is only for a .scen file");
    const LoadedMap map = load_map(arguments.file_path, arguments.map_options);
    return map.visit([&](const auto& space) { return run_query(space, map, arguments); });
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const auto arguments = parse_route_arguments(argc, argv);
        if (!arguments) return arguments.error();
        return run_route(*arguments) ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << "route: " << error.what() << '\n';
        return 2;
    }
}
