// A query's goals, grouped by tile.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "cluster_components.hpp"
#include "tile_layout.hpp"

namespace gridwend::detail::overlay {

struct GoalTile {
    TileId tile;
    /// Its index in `SearchSpace::endpoints`, or 0 until it has been searched.
    std::uint32_t endpoint;
    std::uint32_t last_goal;
};

class GoalTiles {
public:
    explicit GoalTiles(std::pmr::memory_resource* memory) : tiles_(memory), indices_(memory), goals_(memory) {}

    void clear(std::size_t tile_count) {
        tiles_.clear();
        goals_.clear();
        extend_buffer(indices_, tile_count, no_goal);
    }

    /// In the order of their first goals.
    Buffer<GoalTile>& get_tiles() { return tiles_; }
    std::size_t size() const { return tiles_.size(); }

    /// Null if the tile has no goal. `indices_` is a sparse set, so it is never cleared.
    GRIDWEND_INLINE GoalTile* find(TileId tile) {
        const std::uint32_t index = indices_[tile];
        return index < tiles_.size() && tiles_[index].tile == tile ? &tiles_[index] : nullptr;
    }

    GRIDWEND_INLINE void add_goal(TileId tile, LocalCell cell) {
        if (find(tile) == nullptr) {
            indices_[tile] = static_cast<std::uint32_t>(tiles_.size());
            tiles_.push_back({tile, 0, no_goal});
        }
        std::uint32_t& last_goal = tiles_[indices_[tile]].last_goal;
        goals_.push_back({last_goal, cell});
        last_goal = static_cast<std::uint32_t>(goals_.size() - 1);
    }

    template <std::invocable<LocalCell> Visitor>
    void for_each_goal(const GoalTile& tile, const Visitor& visitor) const {
        for (std::uint32_t i = tile.last_goal; i != no_goal; i = goals_[i].previous) visitor(goals_[i].cell);
    }

    std::size_t bytes_used() const { return tiles_.bytes_used() + indices_.bytes_used() + goals_.bytes_used(); }

private:
    static constexpr std::uint32_t no_goal = UINT32_MAX;

    struct Goal {
        std::uint32_t previous;  // In the same tile.
        LocalCell cell;
    };

    Buffer<GoalTile> tiles_;
    Buffer<std::uint32_t> indices_;
    Buffer<Goal> goals_;
};

}  // namespace gridwend::detail::overlay
