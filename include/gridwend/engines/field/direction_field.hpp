// Interpolates a field's directions between cell centres, for units that move continuously.
#pragma once

#include <cmath>
#include <cstdint>

#include "../../grid_point.hpp"
#include "field_store.hpp"

namespace gridwend::detail {

/// Bilinear interpolation of the directions of `next` at the four cell centres around a point, on square cells.
template <class Unused = void>
class DirectionField {
public:
    DirectionField(const FieldStore& store, int unit_size) : store_(store), half_overhang_((unit_size - 1) / 2.0) {}

    GridPoint get_direction(GridPoint position, int floor_index) const {
        for (const double coordinate : {position.x, position.y}) {
            if (!is_between(coordinate, 0, 1e9) && !is_between(-coordinate, 0, 1e9))
                raise_invalid_argument("a coordinate of position", coordinate, "from -1e9 to 1e9");
        }
        const std::uint32_t slot = store_.floors.find(floor_index);
        if (slot == decltype(store_.floors)::absent) return {0, 0};
        const FieldFloor& floor = store_.floors[slot].value;
        if (floor.geometry.is_hex())
            raise_invalid_argument("gridwend: get_direction has no meaning on a hex map: call next");
        const auto find_reached = [&](Cell unwrapped) {
            const Cell cell = floor.geometry.wrap_cell(unwrapped);
            if (cell.y < 0 || cell.y >= floor.extent.y) return NodeIndex{0};
            const NodeIndex index = store_.find(to_plane_cell({cell.x, cell.y, floor_index}));
            return store_.costs[index] == infinite_cost ? 0 : index;
        };
        const GridPoint corner{position.x - half_overhang_, position.y - half_overhang_};
        const Cell cell{static_cast<int>(std::floor(corner.x)), static_cast<int>(std::floor(corner.y))};
        const GridPoint offset{corner.x - cell.x - 0.5, corner.y - cell.y - 0.5};
        if (const NodeIndex index = find_reached(cell); index != 0) return interpolate(store_, index, offset);

        // A unit that has clipped the corner of a wall steers to the cheapest reached cell within a quarter of a cell.
        const int side_x = offset.x < 0 ? -1 : 1, side_y = offset.y < 0 ? -1 : 1;
        GridPoint best{0, 0};
        Cost best_cost = infinite_cost;
        for (int i = 1; i < 4; ++i) {
            const Cell step{i % 2 * side_x, i / 2 * side_y};
            const Cost cost = store_.costs[find_reached({cell.x + step.x, cell.y + step.y})];
            const bool is_near = (step.x == 0 || side_x * offset.x > 0.25) && (step.y == 0 || side_y * offset.y > 0.25);
            if (!is_near || cost >= best_cost) continue;
            best_cost = cost;
            best = {step.x - offset.x, step.y - offset.y};
        }
        return normalize(best);
    }

private:
    /// `offset` is from the centre of the reached cell `index`; each coordinate is from -0.5 to 0.5.
    static GridPoint interpolate(const FieldStore& store, NodeIndex index, GridPoint offset) {
        const unsigned parents = store.get_parent_mask(index);
        if (parents == 0) return {0, 0};
        const unsigned heading = FieldStore::select_direction(parents);
        const unsigned steps = store.get_steps(index);
        const auto get_cost = [&](unsigned d) {
            return has_direction(steps, d) ? store.costs[store.get_neighbour(index, d)] : infinite_cost;
        };
        if (!has_direction(steps, heading) ||
            (is_diagonal(heading) &&
             max_value(get_cost(get_first_side(heading)), get_cost(get_second_side(heading))) >= store.costs[index])) {
            // A side is no nearer to the goal, or is blocked, so aim just past the corner or edge itself.
            constexpr double target = 0.5 + 1.0 / 1024;
            return normalize({target * direction_x[heading] - offset.x, target * direction_y[heading] - offset.y});
        }

        const int side_x = offset.x < 0 ? -1 : 1, side_y = offset.y < 0 ? -1 : 1;
        const GridPoint own = get_cell_direction(parents);
        GridPoint sum{0, 0};
        for (int i = 0; i < 4; ++i) {
            const unsigned d = to_direction(i % 2 * side_x, i / 2 * side_y);
            if (i != 0 && get_cost(d) == infinite_cost) continue;
            const GridPoint other =
                i == 0 ? own : get_cell_direction(store.get_parent_mask(store.get_neighbour(index, d)));
            // Across a ridge, where paths part, the directions would cancel.
            if (other.x * own.x + other.y * own.y < 1e-6) continue;
            const double weight = (i % 2 != 0 ? side_x * offset.x : 1 - side_x * offset.x) *
                                  (i / 2 != 0 ? side_y * offset.y : 1 - side_y * offset.y);
            sum = {sum.x + weight * other.x, sum.y + weight * other.y};
        }
        // Motion towards a neighbour that is not a step of the path fades out before the edge, unless that is cheaper.
        const auto fade = [&](double component, double position, unsigned forward) {
            const unsigned d = component < 0 ? get_opposite(forward) : forward;
            if (has_direction(parents, d) || get_cost(d) < store.costs[index]) return component;
            return component * min_value(1.0, max_value(0.0, 0.5 - 2 * (component < 0 ? -position : position)));
        };
        const GridPoint faded{fade(sum.x, offset.x, east), fade(sum.y, offset.y, south)};
        return faded.x * own.x + faded.y * own.y > 1e-6 ? normalize(faded) : own;
    }

    static GridPoint normalize(GridPoint vector) {
        const double length = std::sqrt(vector.x * vector.x + vector.y * vector.y);
        return length > 0 ? GridPoint{vector.x / length, vector.y / length} : vector;
    }

    /// The mean of the step that `next` takes and, if there is one, of a tied step 45 degrees from it.
    static GridPoint get_cell_direction(unsigned parents) {
        if (parents == 0) return {0, 0};
        const unsigned heading = FieldStore::select_direction(parents);
        GridPoint sum{static_cast<double>(direction_x[heading]), static_cast<double>(direction_y[heading])};
        for (unsigned d = 0; d < heading; ++d) {
            if (has_direction(parents, d) &&
                direction_x[d] * direction_x[heading] + direction_y[d] * direction_y[heading] > 0)
                return normalize({sum.x + direction_x[d], sum.y + direction_y[d]});
        }
        return normalize(sum);
    }

    const FieldStore& store_;
    double half_overhang_;
};

}  // namespace gridwend::detail
