// A direct-mapped cache from tile numbers to terrain, which saves a hash lookup for each cell.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gridwend::detail::io {

class TerrainCache {
public:
    /// The terrain of `number`. Calls `resolve(number)` on a miss, and does not cache a failure.
    std::optional<std::uint8_t> find_terrain(std::int64_t number, const auto& resolve) {
        Entry& entry = entries_[static_cast<std::size_t>(number) % entries_.size()];
        if (entry.number != number || !entry.terrain) [[unlikely]]
            entry = {number, resolve(number)};
        return entry.terrain;
    }

private:
    struct Entry {
        std::int64_t number = 0;
        std::optional<std::uint8_t> terrain;
    };

    std::array<Entry, 512> entries_{};
};

}  // namespace gridwend::detail::io
