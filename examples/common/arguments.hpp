// The command lines of `route` and the playground.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <vector>

#include <gridwend/options.hpp>

#include "map_loader.hpp"

namespace example {

struct PlaygroundArguments {
    std::string file_path;
    MapOptions map_options;
};

struct RouteArguments {
    std::string file_path;
    MapOptions map_options;
    std::vector<std::string> cells;
    std::optional<std::string> scenario_map_path;
    gridwend::Options options;
    std::optional<std::string> svg_path;
    bool smooths_path = false;
    bool draws_search = false;
    bool draws_field = false;
};

/// The arguments, or the exit status after help or an error has been printed.
std::expected<RouteArguments, int> parse_route_arguments(int argc, char** argv);
std::expected<PlaygroundArguments, int> parse_playground_arguments(int argc, char** argv);

}  // namespace example
