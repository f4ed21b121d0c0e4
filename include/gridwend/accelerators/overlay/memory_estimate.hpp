// Forecasts an overlay's memory from the tiles' components, without computing any distance.
#pragma once

#include <cstdint>
#include <optional>

#include "tile_builder.hpp"
#include "tile_reader.hpp"

namespace gridwend::detail::overlay {

/// Nothing if the weights of a tile overflow.
template <WeightType Weight>
std::optional<std::uint64_t> estimate_overlay_bytes(const MapSource& source, std::pmr::memory_resource* memory) {
    // The records, queues and labels on a 64-bit target. They are constants so that every target gives one estimate.
    constexpr std::size_t tile_overhead = 512;
    constexpr std::size_t cluster_overhead = 176;
    constexpr std::size_t portal_bytes = 8 + 2 * sizeof(Weight);
    constexpr std::size_t slot_overhead = sizeof(LocalCell) + sizeof(std::uint32_t);
    const WeightEncoding encoding = source.make_encoding();
    TileGraph<Weight> graph(memory);
    std::uint64_t bytes = 10'000 * sizeof(Weight);  // Scratch.
    for (int floor = 0; floor < source.get_floor_count(); ++floor) {
        for (int y = 0; y < source.get_grid(floor).height(); y += tile_pitch) {
            for (int x = 0; x < source.get_grid(floor).width(); x += tile_pitch) {
                if (!TileReader<Weight>(source, encoding, to_plane_cell({x, y, floor})).read(graph))
                    return std::nullopt;
                const TileComponents components(graph);
                bytes += tile_overhead + graph.cells.size() * sizeof(TileCells) +
                         graph.palette.size() * sizeof(StepWeights<Weight>) + graph.portals.size() * portal_bytes;
                if (components.component_count == 0) continue;
                bytes += sizeof(TilePartition) + components.max_slot_count * sizeof(ParentTable) +
                         components.count_weights() * sizeof(Weight) +
                         components.count_pending_words() * sizeof(std::uint64_t) +
                         components.component_count * cluster_overhead + components.total_slot_count * slot_overhead +
                         count_links(graph, components.get_slot_cells()) * sizeof(Link<Weight>);
            }
        }
    }
    return bytes;
}

}  // namespace gridwend::detail::overlay
