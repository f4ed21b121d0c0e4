// The floors that a sliced query has read, so that it need not poll the others for edits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/key_index.hpp"
#include "../grid.hpp"

namespace gridwend::detail {

class FloorLog {
public:
    explicit FloorLog(std::pmr::memory_resource* memory) : revisions_(memory) {}

    void clear() {
        revisions_.clear();
        latest_floor_ = -1;
    }

    /// Records the grid's revision, unless the floor was added before.
    GRIDWEND_INLINE void add_floor(int floor_index, const Grid& grid) {
        if (floor_index == latest_floor_) return;
        revisions_.add_out_of_line(floor_index, get_revision(grid));
        latest_floor_ = floor_index;
    }

    std::uint32_t size() const { return revisions_.size(); }
    int get_floor_index(std::uint32_t entry) const { return revisions_[entry].key; }

    /// Returns the entry's old revision.
    Revision exchange_revision(std::uint32_t entry, Revision revision) {
        return std::exchange(revisions_[entry].value, revision);
    }

    std::size_t bytes_used() const { return revisions_.bytes_used(); }

private:
    KeyIndex<int, Revision> revisions_;
    int latest_floor_ = -1;
};

}  // namespace gridwend::detail
