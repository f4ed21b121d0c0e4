// A headless turn-based strategy game on a hex cylinder, with roads, rivers and zones of control. Two armies march on
// each other's capitals. It exits with 1 if a move breaks the game's rules.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <print>
#include <random>
#include <vector>

#include <gridwend/gridwend.hpp>

using namespace gridwend;

namespace {

enum Tile { mountain = wall, plains, forest, hills, road };

constexpr int map_width = 60;
constexpr int map_height = 24;
constexpr int road_row = 12;
constexpr double tile_costs[] = {forbidden, 1, 2, 3, 1.0 / 3};
constexpr double river_cost = 2;
constexpr double movement_points = 5;
constexpr Cell capitals[2] = {{12, road_row}, {46, road_row}};  // Nearer to each other across the seam.

struct Unit {
    Cell cell;
    int army;
    int health = 3;
};

void require(bool condition, const char* description) {
    if (condition) return;
    std::println(stderr, "check failed: {}", description);
    std::exit(1);
}

Grid generate_terrain() {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the map must be the same in every run.
    std::minstd_rand random(7);
    return Grid::generate(map_width, map_height, [&](Cell cell) {
        constexpr Tile tiles[] = {plains, plains, plains, plains, plains, forest, forest, hills, mountain};
        return cell.y == road_row ? road : tiles[random() % std::size(tiles)];
    });
}

class Game {
public:
    Game() {
        for (const Tile tile : {plains, forest, hills, road}) options_.terrain_costs.set(tile, tile_costs[tile]);
        for (int army = 0; army < 2; ++army) {
            for (const Cell cell : map_.get_neighbors(capitals[army])) units_.push_back({cell, army});
        }
    }

    /// Moves each unit of the army, and attacks with it. Returns whether the army has captured the other's capital.
    bool play_turn(int army) {
        // A zone of control is every hex next to an enemy.
        Grid zone_of_control(map_width, map_height, 0);
        for (const Unit& enemy : units_) {
            if (enemy.army == army) continue;
            for (const Cell cell : map_.get_neighbors(enemy.cell)) zone_of_control.set(cell, 1);
        }
        const auto rule = [&](Cell from, Cell to) {
            const Unit* occupant = find_unit(to);
            if (occupant != nullptr && occupant->army != army) return forbidden;
            return zone_of_control.at(from) != 0 && zone_of_control.at(to) != 0 ? forbidden : get_river_cost(from, to);
        };

        // One flow field guides the whole army. It ignores units, which will have moved by the time that it matters.
        const auto terrain_rule = [this](Cell from, Cell to) { return get_river_cost(from, to); };
        objective_.build(map_, capitals[1 - army], options_, terrain_rule);
        for (Unit& unit : units_) {
            if (unit.army != army) continue;
            move_unit(unit, rule);
            if (unit.cell == capitals[1 - army]) return true;
            attack_neighbor(unit);
        }
        std::erase_if(units_, [](const Unit& unit) { return unit.health <= 0; });
        return false;
    }

    int seam_crossing_count = 0;
    int bridge_crossing_count = 0;
    int attack_count = 0;

private:
    /// Rivers run along hex edges, on the west side of every tenth column. A road crosses them by a bridge.
    static bool crosses_river(Cell from, Cell to) { return from.x / 10 != to.x / 10; }

    double get_river_cost(Cell from, Cell to) const {
        const bool has_bridge = terrain_.at(from) == road && terrain_.at(to) == road;
        return crosses_river(from, to) && !has_bridge ? river_cost : 0;
    }

    Unit* find_unit(Cell cell) {
        const auto unit = std::ranges::find(units_, cell, &Unit::cell);
        return unit != units_.end() ? &*unit : nullptr;
    }

    /// Moves to the free hex in the unit's movement range that is nearest to the objective.
    void move_unit(Unit& unit, const auto& rule) {
        Options limited = options_;
        limited.max_cost = movement_points;
        range_.build_range(map_, unit.cell, limited, rule);
        Cell destination = unit.cell;
        for (const Cell cell : range_.cells()) {
            if (find_unit(cell) == nullptr && objective_.cost(cell) < objective_.cost(destination)) destination = cell;
        }
        finder_.find(map_, unit.cell, destination, path_, limited, rule);
        require(path_ && std::abs(path_.cost() - range_.cost(destination)) < 1e-6, "the path agrees with the range");

        double cost = 0;
        for (std::size_t i = 1; i < path_.size(); ++i) {
            const Cell from = path_[i - 1];
            const Cell to = path_[i];
            require(map_.get_distance(from, to) == 1, "each step is to an adjacent hex");
            cost += tile_costs[terrain_.at(to)] + rule(from, to);
            seam_crossing_count += std::abs(from.x - to.x) > 1 ? 1 : 0;
            bridge_crossing_count += crosses_river(from, to) && get_river_cost(from, to) == 0 ? 1 : 0;
        }
        require(std::abs(cost - path_.cost()) < 1e-6 && cost < movement_points + 1e-6,
                "the move is legal and affordable");
        unit.cell = destination;
    }

    void attack_neighbor(const Unit& attacker) {
        for (const Cell cell : map_.get_neighbors(attacker.cell)) {
            Unit* defender = find_unit(cell);
            if (defender == nullptr || defender->army == attacker.army || defender->health <= 0) continue;
            --defender->health;
            ++attack_count;
            return;
        }
    }

    const Grid terrain_ = generate_terrain();
    const HexMap map_{terrain_, HexLayout::odd_rows, Wrap::x};
    Options options_;
    std::vector<Unit> units_;
    DistanceField objective_;
    DistanceField range_;
    Pathfinder finder_;
    Path path_;
};

}  // namespace

int main() {
    constexpr int max_turn_count = 200;
    Game game;
    int turn = 0;
    while (turn < max_turn_count && !game.play_turn(turn % 2)) ++turn;
    require(turn < max_turn_count, "a capital falls");
    std::println("army {} wins on turn {}, after {} attacks; units crossed {} bridges, and the seam {} times", turn % 2,
                 turn + 1, game.attack_count, game.bridge_crossing_count, game.seam_crossing_count);
    require(game.seam_crossing_count > 0, "the armies take the short route around the cylinder");
    require(game.bridge_crossing_count > 0 && game.attack_count > 0, "the armies use the bridges, and meet");
}
