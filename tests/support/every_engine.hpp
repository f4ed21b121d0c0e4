// Answers one plain query with every engine and every bake method.
#pragma once

#include <array>
#include <memory_resource>
#include <string>
#include <vector>

#include <gridwend/baked_grid.hpp>
#include <gridwend/pathfinder.hpp>

#include "maps.hpp"

namespace support {

inline constexpr std::array all_bake_methods = {gridwend::BakeMethod::automatic,     gridwend::BakeMethod::cell_labels,
                                                gridwend::BakeMethod::corner_labels, gridwend::BakeMethod::hierarchy,
                                                gridwend::BakeMethod::landmarks,     gridwend::BakeMethod::live};

gridwend::BakedGrid bake_grid(const gridwend::Grid& grid, gridwend::Moves moves, gridwend::BakeMethod method,
                              std::pmr::memory_resource* memory = nullptr);

struct EngineResult {
    std::string engine_name;
    gridwend::Path path;
};

class EngineSet {
public:
    /// Refers to `grid`, and bakes it with each method.
    EngineSet(const gridwend::Grid& grid, gridwend::Moves moves);

    /// One result for each live engine and each bake. Throws std::logic_error if `Pathfinder::cost` differs from the
    /// cost of a bake's path.
    const std::vector<EngineResult>& find(gridwend::Cell start, gridwend::Cell goal);

private:
    const gridwend::Grid& grid_;
    gridwend::Moves moves_;
    std::vector<gridwend::BakedGrid> bakes_;
    std::vector<EngineResult> results_;
    gridwend::Pathfinder finder_;
};

}  // namespace support
