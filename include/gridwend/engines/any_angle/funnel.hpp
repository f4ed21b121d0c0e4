// String pulling: the shortest polyline that passes every obstacle on the same side as a grid path. It is the funnel
// algorithm (Lee and Preparata, 1984), with the maximal free runs of each row as the convex regions.
#pragma once

#include <climits>
#include <cstddef>
#include <memory_resource>
#include <utility>

#include "../../cell.hpp"
#include "../../support/buffer.hpp"
#include "fixed_point.hpp"
#include "segment_model.hpp"

namespace gridwend::detail {

/// An interval of the line between two rows, through which the footprint's top-left cell passes.
struct Portal {
    int y;       // The lower of the two rows.
    int left;    // The first free column.
    int right;   // The first blocked column after it.
    int y_step;  // 1 if the path crosses downwards, -1 if upwards.
};

struct FunnelScratch {
    Buffer<Portal> portals;
    Buffer<FixedPoint> chains;

    explicit FunnelScratch(std::pmr::memory_resource* memory) : portals(memory), chains(memory) {}
    std::size_t bytes_used() const { return portals.bytes_used() + chains.bytes_used(); }
};

/// Lists the portals that `cells` cross. A diagonal step must have both orthogonal detours free.
template <AnyTerrainView View>
void find_portals(const View& terrain, ListView<Cell> cells, int footprint_size, Buffer<Portal>& portals) {
    // The result lies in the convex hull of the cells, so the scans stop at their bounding box.
    int min_x = INT_MAX;
    int max_x = INT_MIN;
    for (const Cell cell : cells) {
        min_x = min_value(min_x, cell.x);
        max_x = max_value(max_x, cell.x);
    }
    const auto find_run = [&](Cell cell) GRIDWEND_INLINE_LAMBDA {
        const ColumnRange bounds{min_x, max_x + footprint_size};
        if (footprint_size == 1) return terrain.find_free_columns(cell.x, cell.y, 1, bounds);
        const auto [left, right] = terrain.find_free_columns(cell.x, cell.y, footprint_size, bounds);
        return ColumnRange{left, right - (footprint_size - 1)};
    };
    portals.resize(cells.size());
    Portal* const begin = portals.data();
    Portal* end = begin;
    ColumnRange run = find_run(cells[0]);
    for (std::size_t i = 1; i < cells.size(); ++i) {
        const int y_step = cells[i].y - cells[i - 1].y;
        if (y_step == 0) continue;
        const ColumnRange previous_run = std::exchange(run, find_run(cells[i]));
        const Portal portal{max_value(cells[i].y, cells[i - 1].y), max_value(run.left, previous_run.left),
                            min_value(run.right, previous_run.right), y_step};
        if (GRIDWEND_UNLIKELY(end != begin && end[-1].y == portal.y && end[-1].left == portal.left)) {
            --end;  // The path returns through the portal that it entered.
        } else {
            *end++ = portal;
        }
    }
    portals.resize(static_cast<std::size_t>(end - begin));
}

/// The funnel of a path that is monotone in y. Its points have y multiplied by `y_step`, so that y never decreases.
template <std::invocable<FixedPoint> Emit>
class MonotoneFunnel {
public:
    /// Each chain has capacity for `capacity` points at `storage`. `emit` receives each vertex after `apex`.
    MonotoneFunnel(FixedPoint apex, int y_step, FixedPoint* storage, std::size_t capacity, const Emit& emit)
        : chains_{{storage, storage}, {storage + capacity, storage + capacity}}, y_step_(y_step), emit_(emit) {
        *chains_[0].apex = *chains_[1].apex = {apex.x, apex.y * y_step};
    }

    /// Requires the path to pass to the right of `point` (`Side` 0) or to the left of it (`Side` 1).
    template <int Side>
    GRIDWEND_INLINE void add_constraint(FixedPoint point) {
        const auto get_turn = [point](const FixedPoint* edge) GRIDWEND_INLINE_LAMBDA {
            return get_cross_product(point - edge[0], edge[1] - edge[0]) * (Side == 0 ? 1 : -1);
        };
        Chain& own = chains_[Side];
        Chain& other = chains_[1 - Side];
        while (own.last != own.apex && get_turn(own.last - 1) >= 0) --own.last;
        if (own.last == own.apex) {
            while (other.apex != other.last && get_turn(other.apex) > 0) {
                *own.apex = *++other.apex;
                emit_(FixedPoint{own.apex->x, own.apex->y * y_step_});
            }
        }
        *++own.last = point;
    }

    void finish(FixedPoint end) {
        add_constraint<0>({end.x, end.y * y_step_});
        for (const FixedPoint* point = chains_[0].apex; point++ != chains_[0].last;) {
            emit_(FixedPoint{point->x, point->y * y_step_});
        }
    }

private:
    struct Chain {
        FixedPoint* apex;
        FixedPoint* last;
    };

    Chain chains_[2];
    int y_step_;
    const Emit& emit_;
};

/// Calls `emit` with each vertex after `start` of the shortest polyline to `end` that is homotopic to `cells`.
/// Obstacles are inflated by the octagon that circumscribes the unit. The unit's bounding square must lie within the
/// first footprint at `start`, and within the last at `end`.
template <AnyTerrainView View, std::invocable<FixedPoint> Emit>
void pull_string(const View& terrain, ListView<Cell> cells, UnitShape shape, FixedPoint start, FixedPoint end,
                 FunnelScratch& scratch, const Emit& emit) {
    find_portals(terrain, cells, shape.footprint_size, scratch.portals);
    // From a corner between top-left cells, the octagon's vertices are at (major, minor) and (minor, major).
    const Fixed offset = shape.get_centre_offset();
    const Fixed major = shape.radius - offset;
    const Fixed minor = clamp_fixed(shape.radius * 408 / 985 + 2 - offset, 0, major);  // tan(pi / 8), rounded up.
    const std::size_t capacity = (major == 0 ? 1 : 4) * scratch.portals.size() + 2;
    scratch.chains.resize(2 * capacity);

    const auto get_point = [&](int column, const Portal& portal, Fixed dx, Fixed dy) GRIDWEND_INLINE_LAMBDA {
        return FixedPoint{column * fixed_one + offset + dx, portal.y * fixed_one + offset + dy * portal.y_step};
    };
    const Portal* const portals_end = scratch.portals.end();
    for (const Portal* first = scratch.portals.begin(); first != portals_end;) {
        const int y_step = first->y_step;
        MonotoneFunnel funnel(start, y_step, scratch.chains.data(), capacity, emit);
        const Portal* portal = first;
        for (bool is_last = false; !is_last; ++portal) {
            is_last = portal + 1 == portals_end || portal[1].y_step != y_step;
            // A side's constraint is implied by its neighbours where it is not convex. With a radius, the path can also
            // bend between two rows, so the side must be at least as far out as both neighbours.
            const auto is_constraint = [&](int previous, int current, int next) GRIDWEND_INLINE_LAMBDA {
                return major == 0 ? 2 * current > previous + next : current > min_value(previous, next);
            };
            const bool is_end = is_last || portal == first;
            const bool adds_left = is_end || is_constraint(portal[-1].left, portal->left, portal[1].left);
            const bool adds_right = is_end || is_constraint(-portal[-1].right, -portal->right, -portal[1].right);
            const auto add_level = [&](Fixed dx, Fixed dy) GRIDWEND_INLINE_LAMBDA {
                const FixedPoint left = get_point(portal->left, *portal, dx, dy);
                if (adds_left) funnel.template add_constraint<0>({left.x, left.y * y_step});
                if (adds_right)
                    funnel.template add_constraint<1>({get_point(portal->right, *portal, -dx, dy).x, left.y * y_step});
            };
            if (major == 0) {
                add_level(0, 0);
            } else if (adds_left || adds_right) {
                const FixedPoint levels[4] = {{minor, -major}, {major, -minor}, {major, minor}, {minor, major}};
                for (const FixedPoint level : levels) add_level(level.x, level.y);
            }
        }
        if (portal == portals_end) return funnel.finish(end);

        // A U-turn follows the obstacle between two portals on one line, so it passes through both inner corners.
        const bool turns_right = portal->left > portal[-1].left;
        funnel.finish(get_point(turns_right ? portal[-1].right : portal[-1].left, portal[-1],
                                turns_right ? -minor : minor, major));
        start = get_point(turns_right ? portal->left : portal->right, *portal, turns_right ? minor : -minor, -major);
        emit(start);
        first = portal;
    }
    emit(end);
}

}  // namespace gridwend::detail
