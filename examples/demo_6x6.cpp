// A* on a 6x6 map with eight neighbours, small enough to follow step by step.
#include <gridwend/gridwend.hpp>
#include <gridwend/io/svg.hpp>

#include "common/demo_arguments.hpp"
#include "common/demo_maps.hpp"
#include "common/report.hpp"

using namespace gridwend;
using example::format_cell;

namespace {

constexpr const char* help = R"(usage: demo_6x6 [X,Y] [--trace] [--svg FILE]

Finds a path from (0,0) to (5,5), or to the cell given.
  --trace     list every node that is opened, improved and closed
  --svg FILE  draw the search
)";

void print_events(const Recorder& search) {
    for (const SearchEvent<Cell>& event : search.events()) {
        std::cout << std::format("{:9}{}  G {:.4f}  H {:7.4f}  F {:7.4f}  parent {}\n", to_string(event.change),
                                 format_cell(event.node), event.g, event.h, event.f,
                                 event.parent ? format_cell(*event.parent) : "none");
    }
    std::cout << '\n';
}

void run_demo(const example::DemoArguments& arguments) {
    const std::vector<Cell> cells = example::parse_cells(arguments.operands);
    auto [grid, start, goal, options] = example::demo_6x6();
    if (cells.size() > 1) throw std::runtime_error("give one cell, the goal");
    if (!cells.empty()) goal = cells[0];
    if (!grid.contains(goal)) throw std::runtime_error(format_cell(goal) + " is off the map: x and y go from 0 to 5");

    Pathfinder finder;
    Path path;
    Recorder search;
    finder.trace(grid, start, goal, path, search, options);

    if (arguments.prints_trace) print_events(search);
    example::print_result(grid, start, goal, path, finder.stats().expansions);
    if (arguments.svg_path) {
        example::write_file(
            *arguments.svg_path,
            Svg(grid).title(example::format_summary(start, goal, path)).search(search).path(path).str());
    }
}

}  // namespace

int main(int argc, char** argv) { return example::run_demo_main(argc, argv, "demo_6x6", help, run_demo); }
