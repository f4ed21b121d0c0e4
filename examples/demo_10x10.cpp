// A* on a 10x10 map with four neighbours, around the end of a wall.
#include <gridwend/gridwend.hpp>
#include <gridwend/io/svg.hpp>

#include "common/demo_arguments.hpp"
#include "common/demo_maps.hpp"
#include "common/report.hpp"

using namespace gridwend;

namespace {

constexpr const char* help = R"(usage: demo_10x10 [--svg FILE]

Finds a path from (6,2) to (6,8).
  --svg FILE  draw the search
)";

void run_demo(const example::DemoArguments& arguments) {
    if (!arguments.operands.empty() || arguments.prints_trace) throw std::runtime_error("the only option is --svg");
    const auto [grid, start, goal, options] = example::demo_10x10();

    Pathfinder finder;
    Path path;
    Recorder search;
    finder.trace(grid, start, goal, path, search, options);

    example::print_result(grid, start, goal, path, finder.stats().expansions);
    if (arguments.svg_path) {
        example::write_file(
            *arguments.svg_path,
            Svg(grid).title(example::format_summary(start, goal, path)).search(search).path(path).str());
    }
}

}  // namespace

int main(int argc, char** argv) { return example::run_demo_main(argc, argv, "demo_10x10", help, run_demo); }
