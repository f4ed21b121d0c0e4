// The map: a rectangle of terrain that is ready to search after every edit.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>
#include <utility>

#include "cell.hpp"
#include "map_interface.hpp"
#include "storage/grid_storage.hpp"
#include "support/errors.hpp"

namespace gridwend {

/// The terrain that nothing enters. Terrain from 1 to 255 is the cost of entering the cell.
inline constexpr std::uint8_t wall = 0;

/// A terrain argument: any integer, bool or enum. A value outside 0 to 255 is rejected, never truncated, and a
/// floating-point one does not compile.
class Terrain {
public:
    template <class T>
        requires std::is_integral_v<T> || std::is_enum_v<T>
    GRIDWEND_INLINE constexpr Terrain(T terrain) : value_(static_cast<std::uint8_t>(terrain)) {
        if constexpr (std::is_enum_v<T>) {
            value_ = Terrain(std::to_underlying(terrain)).value_;
        } else if (GRIDWEND_UNLIKELY(static_cast<std::uint64_t>(terrain) != value_)) {
            detail::raise_invalid_argument("terrain", static_cast<double>(terrain), "from 0 to 255");
        }
    }

    /// The terrain, from 0 to 255.
    GRIDWEND_INLINE constexpr std::uint8_t value() const { return value_; }

private:
    std::uint8_t value_;
};

class Grid;

namespace detail {
const GridStorage& get_storage(const Grid& grid);

/// A number that increases with every change to this Grid object: an edit, an assignment or a move.
Revision get_revision(const Grid& grid);

/// Whether the grid was assigned to or moved from after `since_revision`, so that its size may differ too.
bool is_replaced_since(const Grid& grid, Revision since_revision);

/// The part of an area that is on the grid.
Area clip_area(Area area, const Grid& grid);
}  // namespace detail

/// A rectangle of terrain. Any number of threads may read one that none is editing.
class Grid : public detail::MapInterface<Cell> {
public:
    /// The longest side of a grid.
    static constexpr int side_limit = 32767;
    /// The most cells in a grid.
    static constexpr std::int64_t cell_limit = std::int64_t{1} << 28;

    /// A grid with no cells.
    Grid() : storage_(nullptr) {}

    /// A grid of one terrain.
    Grid(int width, int height, Terrain terrain = 1, std::pmr::memory_resource* memory = nullptr) : storage_(memory) {
        using detail::raise_invalid_argument;
        if (width < 0 || width > side_limit) raise_invalid_argument("a grid's width", width, "from 0 to 32767");
        if (height < 0 || height > side_limit) raise_invalid_argument("a grid's height", height, "from 0 to 32767");
        if (std::int64_t{width} * height > cell_limit)
            raise_invalid_argument("a grid's number of cells", static_cast<double>(width) * height,
                                   "at most 268435456");
        storage_.reset(width, height);
        if (terrain.value() != wall) fill({0, 0, width, height}, terrain);
    }

    /// A grid whose terrain is `get_terrain(Cell)`, called once for each cell, row by row.
    template <std::invocable<Cell> GetTerrain>
    static Grid generate(int width, int height, GetTerrain&& get_terrain, std::pmr::memory_resource* memory = nullptr) {
        Grid grid(width, height, wall, memory);
        grid.storage_.write_terrain(0, 0, width - 1, height - 1, {1, 255}, 0, [&](int x, int y) GRIDWEND_INLINE_LAMBDA {
            return Terrain(get_terrain(Cell{x, y})).value();
        });
        return grid;
    }

    /// A copy, in the default memory resource unless another is given.
    Grid(const Grid& other, std::pmr::memory_resource* memory = nullptr)
        : storage_(memory), revision_(other.revision_) {
        storage_ = other.storage_;
    }

    /// Leaves `other` with no cells.
    Grid(Grid&& other) noexcept : storage_(std::move(other.storage_)), revision_(other.revision_) {
        other.mark_replaced(revision_);
    }

    /// Copies `other` into this grid's memory resource.
    Grid& operator=(const Grid& other) {
        if (this != &other) *this = Grid(other, storage_.get_resource());
        return *this;
    }

    /// Takes the cells and the memory resource of `other`, and leaves it with no cells.
    Grid& operator=(Grid&& other) noexcept {
        storage_ = std::move(other.storage_);
        mark_replaced(other.revision_);
        other.mark_replaced(other.revision_);
        return *this;
    }

    ~Grid() = default;

    /// The number of columns.
    int width() const { return storage_.get_layout().width; }
    /// The number of rows.
    int height() const { return storage_.get_layout().height; }
    /// Whether the cell is inside the grid.
    GRIDWEND_INLINE bool contains(Cell cell) const { return storage_.get_layout().contains(cell.x, cell.y); }

    /// The cell's terrain; `wall` outside the grid.
    GRIDWEND_INLINE int at(Cell cell) const {
        return contains(cell) ? storage_.get_terrain()[storage_.get_layout().get_index(cell.x, cell.y)] : wall;
    }

    /// Sets one cell. Outside the grid it changes nothing and returns false.
    bool set(Cell cell, Terrain terrain) {
        fill({cell.x, cell.y, 1, 1}, terrain);
        return contains(cell);
    }

    /// Sets the part of the area that is inside the grid.
    GRIDWEND_NOINLINE void fill(Area area, Terrain terrain) {
        const auto [x, y, column_count, row_count] = detail::clip_area(area, *this);
        const auto get_value = [terrain](int, int) GRIDWEND_INLINE_LAMBDA { return terrain.value(); };
        if (storage_.write_terrain(x, y, x + column_count - 1, y + row_count - 1, {terrain.value(), terrain.value()},
                                   revision_ + 1, get_value))
            ++revision_;
    }

    /// The bytes that the grid has allocated.
    std::size_t bytes_used() const { return storage_.bytes_used(); }

private:
    friend const detail::GridStorage& detail::get_storage(const Grid& grid);
    friend detail::Revision detail::get_revision(const Grid& grid);
    friend bool detail::is_replaced_since(const Grid& grid, detail::Revision since_revision);

    /// The new storage carries tile revisions of up to `source_revision`.
    void mark_replaced(detail::Revision source_revision) {
        replaced_revision_ = revision_ = detail::max_value(revision_, source_revision) + 1;
    }

    detail::GridStorage storage_;
    detail::Revision revision_ = 0;
    detail::Revision replaced_revision_ = 0;
};

namespace detail {

inline const GridStorage& get_storage(const Grid& grid) { return grid.storage_; }
inline Revision get_revision(const Grid& grid) { return grid.revision_; }
inline bool is_replaced_since(const Grid& grid, Revision since_revision) {
    return grid.replaced_revision_ > since_revision;
}

inline Area clip_area(Area area, const Grid& grid) {
    if (area.width < 0) raise_invalid_argument("an area's width", area.width, "0 or more");
    if (area.height < 0) raise_invalid_argument("an area's height", area.height, "0 or more");
    const int left = max_value(area.x, 0);
    const int top = max_value(area.y, 0);
    const std::int64_t width = min_value<std::int64_t>(std::int64_t{area.x} + area.width, grid.width()) - left;
    const std::int64_t height = min_value<std::int64_t>(std::int64_t{area.y} + area.height, grid.height()) - top;
    return width <= 0 || height <= 0 ? Area{} : Area{left, top, static_cast<int>(width), static_cast<int>(height)};
}

/// Calls `visitor` with disjoint areas that cover every cell changed after `since_revision`: 16x16 tiles clipped to
/// the grid or, if `is_replaced_since`, the whole grid.
template <std::invocable<Area> Visitor>
void for_each_changed_area(const Grid& grid, Revision since_revision, const Visitor& visitor) {
    if (get_revision(grid) == since_revision) return;
    if (is_replaced_since(grid, since_revision))
        return static_cast<void>(visitor(Area{0, 0, grid.width(), grid.height()}));
    get_storage(grid).get_tile_revisions().for_each_changed_tile(since_revision, [&](int left, int top) {
        visitor(clip_area({left, top, TileRevisions::tile_size, TileRevisions::tile_size}, grid));
    });
}

}  // namespace detail
}  // namespace gridwend
