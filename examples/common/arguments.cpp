// The only source that includes CLI11, which is slow to compile.
#include "arguments.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

namespace example {
using namespace gridwend;

namespace {

/// Adds an option whose values are `names`, in the order of the enumerators of `Enum`.
template <class Enum>
void add_choice(CLI::App& app, const char* option, auto& target, const std::vector<std::string>& names,
                const char* description) {
    const auto assign = [&target, names](const std::string& name) {
        target = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
    };
    app.add_option_function<std::string>(option, assign, description)->check(CLI::IsMember(names));
}

void add_map_options(CLI::App& app, MapOptions& options) {
    app.option_defaults()->group("Reading the map");
    add_choice<MapFormat>(app, "--format", options.format, {"ascii", "moving_ai", "csv", "tiled", "ldtk"},
                          "By default .map is moving_ai; .csv and .tsv are csv; .tmx, .tmj, .json and .xml are tiled; "
                          ".ldtk and .ldtkl are ldtk; anything else is ascii");
    app.get_option("--format")->transform([](const std::string& name) { return name == "tmx" ? "tiled" : name; });
    app.add_option("--legend", options.legend,
                   "The terrain of each character or tile: wall, floor, or a cost up to 255.\n"
                   "ascii, moving_ai: \"~=5,x=wall,0=floor\"\n"
                   "csv, tiled, ldtk: \"empty=floor,7=3,water=9,others=wall\", or \"costs\", where 0 is a wall\n"
                   "csv: \"blank=floor\" for blank cells\n"
                   "tiled: \"solid:true=wall\" for a property, \"cost:*\" for a property that is the terrain, and "
                   "\"colliders=wall\"");
    app.add_option("--layer", options.layers,
                   "A layer or group of a Tiled map (repeat to combine), or an IntGrid layer")
        ->allow_extra_args(false);
    app.add_option("--level", options.level, "The level of an LDtk project");
    add_choice<TileIds>(app, "--ids", options.ids, {"plain", "tiled_export", "tmx"},
                        "How a CSV file numbers its tiles");
    app.add_flag("--header,!--no-header", options.csv_format.has_header, "Whether a CSV file has column labels");
    app.add_flag("--index,!--no-index", options.csv_format.has_index, "Whether a CSV file has row labels");
    app.add_flag("--digit-rows,!--no-digit-rows", options.csv_format.has_digit_rows,
                 "Whether each digit of a CSV file is a tile");
    app.add_option("--header-lines", options.ascii_format.header_line_count,
                   "The number of non-blank lines above an ASCII map");
}

/// Parses into `arguments`, to which the options of `app` refer.
template <class Arguments>
std::expected<Arguments, int> parse_arguments(CLI::App& app, int argc, char** argv, Arguments& arguments) {
    add_map_options(app, arguments.map_options);
    try {
        app.parse(argc, argv);
        return arguments;
    } catch (const CLI::ParseError& error) {
        return std::unexpected(app.exit(error) == 0 ? 0 : 2);
    }
}

}  // namespace

std::expected<RouteArguments, int> parse_route_arguments(int argc, char** argv) {
    RouteArguments arguments;
    CLI::App app(
        "Finds a cheapest path on a map, or checks every query of a Moving AI scenario against its published cost.",
        "route");
    app.footer("Exit status: 0 for a path, or if every cost matches; 1 if not; 2 for an error.");
    app.add_option("file", arguments.file_path, "A map, or a .scen file")->required();
    app.add_option("cells", arguments.cells,
                   "The start and the goal, as in 0,0 5,5. An ASCII map may mark them with S and G");
    app.add_option("--map", arguments.scenario_map_path,
                   "The map of a scenario, if it is not in the scenario's directory");

    app.option_defaults()->group("Searching");
    add_choice<Moves>(app, "--moves", arguments.options.moves, {"four", "eight", "eight_cut_corners", "eight_squeeze"},
                      "The default is eight");
    add_choice<Engine>(app, "--engine", arguments.options.engine, {"automatic", "astar", "jump"},
                       "The search algorithm");
    add_choice<Heuristic>(app, "--heuristic", arguments.options.heuristic,
                          {"automatic", "manhattan", "octile", "euclidean", "chebyshev", "zero"},
                          "Any but automatic runs plain A*");

    app.option_defaults()->group("Showing one path");
    app.add_flag("--smooth", arguments.smooths_path, "Print the smoothed waypoints too");
    CLI::Option* const svg = app.add_option("--svg", arguments.svg_path, "Draw the map and the path to this file");
    app.add_flag("--search", arguments.draws_search, "Run plain A*, and draw its open and closed sets")->needs(svg);
    app.add_flag("--field", arguments.draws_field, "Draw the cost from every cell to the goal")->needs(svg);
    return parse_arguments(app, argc, argv, arguments);
}

std::expected<PlaygroundArguments, int> parse_playground_arguments(int argc, char** argv) {
    PlaygroundArguments arguments;
    CLI::App app("Opens a window on the 6x6 demo, or on a map.", "playground");
    app.add_option("file", arguments.file_path, "A map in any format");
    return parse_arguments(app, argc, argv, arguments);
}

}  // namespace example
