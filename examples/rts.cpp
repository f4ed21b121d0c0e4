// A headless real-time strategy game: 500 units of sizes 1 to 3 follow squad orders while buildings are placed.
// It checks every tick for collisions, and exits with 1 if a check fails.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <print>
#include <random>
#include <vector>

#include <gridwend/crowd.hpp>

using namespace gridwend;

namespace {

constexpr int map_side = 160;
constexpr int squad_count = 5;
constexpr int units_per_squad = 100;
constexpr int forest = 3;  // A terrain that slows infantry, and that vehicles cannot enter.
constexpr std::array<Cell, squad_count> bases = {{{25, 25}, {135, 25}, {135, 135}, {25, 135}, {80, 80}}};

struct Unit {
    AgentId agent;
    int size;
    int squad;
    Cell position;
};

void require(bool condition, const char* failure) {
    if (condition) return;
    std::println(stderr, "rts: {}", failure);
    std::exit(1);
}

int get_distance(Cell a, Cell b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

class Game {
public:
    Game() {
        // A river with two bridges, and forests.
        grid_.fill({0, 52, map_side, 4}, wall);
        for (const int x : {40, 112}) grid_.fill({x, 52, 8, 4}, 1);
        for (int i = 0; i < 12; ++i) {
            const Area area = pick_area(9);
            if (is_buildable(area)) grid_.fill(area, forest);
        }

        std::array<UnitTypeId, 3> types = {};  // By size. The first is the crowd's default type.
        for (const int size : {2, 3}) {
            Options vehicle{.unit_size = size};
            vehicle.terrain_costs.forbid(forest);
            types.at(static_cast<std::size_t>(size - 1)) = crowd_.add_unit_type(vehicle);
        }
        for (int i = 0; i < squad_count * units_per_squad; ++i) {
            const int squad = i / units_per_squad;
            const int size = i % 10 == 0 ? 3 : i % 10 < 3 ? 2 : 1;
            const UnitTypeId type = types.at(static_cast<std::size_t>(size - 1));
            Cell start = get_base(squad);
            while (!crowd_.can_add_agent(start, type))
                start = {get_base(squad).x - 16 + pick_int(32), get_base(squad).y - 16 + pick_int(32)};
            units_.push_back({crowd_.add_agent(start, type), size, squad, start});
        }
    }

    /// Sends each squad to another base, and plays until every unit has arrived. Returns the number of ticks.
    int play_round(int round) {
        for (const Unit& unit : units_) crowd_.set_goal(unit.agent, get_base(unit.squad + 2 * round));
        const auto has_arrived = [&](const Unit& unit) {
            return crowd_.get_status(unit.agent) == AgentStatus::arrived;
        };
        int tick_count = 0;
        for (; !std::ranges::all_of(units_, has_arrived); ++tick_count) {
            require(tick_count < 1500, "a unit did not arrive in 1500 ticks");
            if (tick_count % 10 == 0 && tick_count < 150) try_place_building();
            crowd_.move_agents();
            check_moves();
        }
        for (const Unit& unit : units_)
            require(get_distance(unit.position, get_base(unit.squad + 2 * round)) <= 25,
                    "a unit stopped far from its base");
        return tick_count;
    }

    int get_building_count() const { return building_count_; }

private:
    static Cell get_base(int index) { return bases.at(static_cast<std::size_t>(index % squad_count)); }

    /// The standard distributions differ between libraries; the engine does not.
    int pick_int(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

    Area pick_area(int side) { return {pick_int(map_side - side), pick_int(map_side - side), side, side}; }

    /// Nothing is built on a base or a unit, or so near another obstacle that it closes a passage.
    bool is_buildable(Area area) const {
        constexpr int margin = 4;
        for (int y = area.y - margin; y < area.y + area.height + margin; ++y) {
            for (int x = area.x - margin; x < area.x + area.width + margin; ++x) {
                const bool is_base =
                    std::ranges::any_of(bases, [&](Cell base) { return get_distance(base, {x, y}) < 8; });
                if (grid_.at({x, y}) != 1 || is_base || crowd_.find_agent({x, y})) return false;
            }
        }
        return true;
    }

    /// The crowd sees the edit, and replans for the units whose routes it touches.
    void try_place_building() {
        const Area area = pick_area(3 + pick_int(4));
        if (!is_buildable(area)) return;
        grid_.fill(area, wall);
        ++building_count_;
    }

    void check_moves() {
        std::vector<bool> is_covered(map_side * map_side);
        for (Unit& unit : units_) {
            const Cell position = crowd_.get_position(unit.agent);
            require(get_distance(position, unit.position) <= 1, "a unit moved more than one step");
            unit.position = position;
            for (int i = 0; i < unit.size * unit.size; ++i) {
                const Cell cell{position.x + i % unit.size, position.y + i / unit.size};
                require(grid_.at(cell) != wall, "a unit is in a wall");
                require(unit.size == 1 || grid_.at(cell) != forest, "a vehicle is in a forest");
                const std::size_t index =
                    static_cast<std::size_t>(cell.y) * map_side + static_cast<std::size_t>(cell.x);
                require(!is_covered[index], "two units overlap");
                is_covered[index] = true;
            }
        }
    }

    std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): every run plays the same game.
    Grid grid_{map_side, map_side};
    Crowd crowd_{grid_};
    std::vector<Unit> units_;
    int building_count_ = 0;
};

}  // namespace

int main() {
    Game game;
    for (int round = 1; round <= 2; ++round) {
        const int tick_count = game.play_round(round);
        std::println("round {}: 500 units arrived in {} ticks; {} buildings stand", round, tick_count,
                     game.get_building_count());
    }
    require(game.get_building_count() > 0, "no building was placed");
}
