// Two groups pass each other through one door. Writes the crowd's movement as an animated SVG.
// Usage: crowd_door [OUTPUT_FILE]
#include <algorithm>
#include <cstdio>
#include <format>
#include <fstream>
#include <print>
#include <string>
#include <vector>

#include <gridwend/crowd.hpp>

using namespace gridwend;

namespace {

struct Unit {
    AgentId agent;
    int size;
    const char* color;
    std::vector<Cell> positions;  // By tick.
};

/// A rounded square that moves through the unit's positions, and then rests before the animation repeats.
std::string format_unit(const Unit& unit) {
    constexpr double seconds_per_tick = 0.15;
    constexpr std::size_t rest_tick_count = 12;
    const std::size_t frame_count = unit.positions.size() + rest_tick_count;
    std::string values;
    for (std::size_t frame = 0; frame < frame_count; ++frame) {
        const Cell cell = unit.positions[std::min(frame, unit.positions.size() - 1)];
        values += std::format("{}{},{}", frame == 0 ? "" : ";", cell.x, cell.y);
    }
    return std::format(
        R"svg(<rect x=".1" y=".1" width="{0}.8" height="{0}.8" rx=".4" fill="{1}" transform="translate({2},{3})">)svg"
        R"svg(<animateTransform attributeName="transform" type="translate" dur="{4:.2f}s" repeatCount="indefinite" )svg"
        "values=\"{5}\"/></rect>\n",
        unit.size - 1, unit.color, unit.positions[0].x, unit.positions[0].y,
        seconds_per_tick * static_cast<double>(frame_count), values);
}

std::string format_svg(const Grid& grid, const std::vector<Unit>& units) {
    std::string svg = std::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {0} {1}\" width=\"{2}\" height=\"{3}\">\n"
        "<title>Two groups pass each other through a door</title>\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"#f4f4f0\"/>\n<path fill=\"#334\" d=\"",
        grid.width(), grid.height(), 16 * grid.width(), 16 * grid.height());
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            if (grid.at({x, y}) == wall) svg += std::format("M{} {}h1v1h-1z", x, y);
        }
    }
    svg += "\"/>\n";
    for (const Unit& unit : units) svg += format_unit(unit);
    return svg + "</svg>\n";
}

}  // namespace

int main(int argc, char** argv) {
    Grid grid(41, 21);
    grid.fill({20, 0, 1, 21}, wall);
    grid.fill({20, 9, 1, 3}, 1);  // The door.

    Crowd crowd(grid);
    const UnitTypeId large_type = crowd.add_unit_type({.unit_size = 2});
    std::vector<Unit> units;
    const auto add_unit = [&](Cell start, int size, Cell goal, const char* color) {
        const AgentId agent = crowd.add_agent(start, size == 2 ? large_type : UnitTypeId{});
        crowd.set_goal(agent, goal);
        units.push_back({agent, size, color, {start}});
    };
    for (int i = 0; i < 36; ++i) {
        const int size = i % 12 == 5 ? 2 : 1;
        const Cell start{1 + i / 9 * 3, 2 + i % 9 * 2};
        add_unit(start, size, {33, 10}, "#0072b2");
        add_unit({39 - start.x, start.y}, size, {7, 10}, "#e69f00");
    }

    const auto has_arrived = [&](const Unit& unit) { return crowd.get_status(unit.agent) == AgentStatus::arrived; };
    int tick_count = 0;
    for (; !std::ranges::all_of(units, has_arrived); ++tick_count) {
        if (tick_count == 300) {
            std::println(stderr, "the agents have not arrived after {} ticks", tick_count);
            return 1;
        }
        crowd.move_agents();
        for (Unit& unit : units) unit.positions.push_back(crowd.get_position(unit.agent));
    }

    const char* output_path = argc > 1 ? argv[1] : "crowd_door.svg";
    std::ofstream output(output_path);
    if (!(output << format_svg(grid, units) << std::flush)) {
        std::println(stderr, "cannot write {}", output_path);
        return 1;
    }
    std::println("{} agents arrived in {} ticks. Wrote {}", units.size(), tick_count, output_path);
}
