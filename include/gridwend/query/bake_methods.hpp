// The index of each BakeMethod behind one interface, and the conditions on which each is built.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../accelerators/contraction/contraction_hierarchy.hpp"
#include "../accelerators/hub_labels/cell_labels.hpp"
#include "../accelerators/overlay/overlay.hpp"
#include "../support/deferred.hpp"
#include "bake_options.hpp"
#include "map_connectivity.hpp"
#include "scratch_slots.hpp"

namespace gridwend::detail {

/// One thread's memory for queries on any baked map.
template <class Overlay>
struct BakedScratch {
    static constexpr ScratchSlot slot = ScratchSlot::baked_grid;

    HubLabelScratch hub_labels;
    contraction::HierarchyScratch hierarchy;
    typename Overlay::Search overlay;
    Buffer<Cell> cells;

    explicit BakedScratch(std::pmr::memory_resource* memory)
        : hub_labels(memory), hierarchy(memory), overlay(memory), cells(memory) {}

    std::size_t bytes_used() const {
        return hub_labels.bytes_used() + hierarchy.bytes_used() + overlay.bytes_used() + cells.bytes_used();
    }
};

/// The cells are in the topology's plane, and traversable. `cells` receives the path, unless it is null.
struct IndexQuery {
    Cell start;
    Cell goal;
    Buffer<Cell>* cells;
};

struct IndexResult {
    static constexpr Cost unknown_cost = infinite_cost + 1;  // The live search must answer.

    Cost cost = unknown_cost;  // `infinite_cost` if there is no path.
    std::size_t expansion_count = 0;
    std::uint64_t work = 0;  // In the units of BuildBudget.
};

/// The most work that the estimate for one stage of a bake may show.
inline constexpr std::uint64_t stage_work_limit = 3'000'000'000;

/// Both label methods answer only a query without `has_canonical_path`.
template <AnyMovementModel Model>
struct CornerLabelsMethod {
    static constexpr BakeMethod method = BakeMethod::corner_labels;

    SubgoalLabels<Model> labels;
    std::uint64_t query_work = 0;

    GRIDWEND_INLINE IndexResult unpack_result(const CommonHub& common, const IndexQuery& query,
                                              HubLabelScratch& scratch) const {
        if (common.distance >= infinite_hub_distance) return {.cost = infinite_cost};
        if (query.cells != nullptr)
            labels.get_trees().write_path(labels.get_subgoals(), query.start, query.goal, common, scratch.waypoints,
                                          *query.cells);
        return {.cost = labels.to_cost(common.distance), .work = query_work};
    }

    template <Scratch Memory>
    IndexResult find_path(const IndexQuery& query, Memory& scratch) const {
        return unpack_result(labels.find_common_hub(query.start, query.goal, scratch.hub_labels), query,
                             scratch.hub_labels);
    }

    std::size_t bytes_used() const { return labels.bytes_used(); }
};

template <AnyMovementModel Model>
struct CellLabelsMethod {
    static constexpr BakeMethod method = BakeMethod::cell_labels;

    CornerLabelsMethod<Model> trees;  // Its labels have been released.
    CellLabels<Model> labels;

    template <Scratch Memory>
    GRIDWEND_INLINE IndexResult find_path(const IndexQuery& query, Memory& scratch) const {
        return trees.unpack_result(labels.find_common_hub(query.start, query.goal, scratch.hub_labels), query,
                                   scratch.hub_labels);
    }

    std::size_t bytes_used() const { return trees.bytes_used() + labels.bytes_used(); }
};

template <contraction::EdgeWeight Weight>
struct HierarchyMethod {
    static constexpr BakeMethod method = BakeMethod::hierarchy;

    contraction::ContractionHierarchy<Weight> hierarchy;

    template <Scratch Memory>
    IndexResult find_path(const IndexQuery& query, Memory& scratch) const {
        constexpr std::uint64_t work_per_expansion = 150;
        const Cost cost = hierarchy.find_path(query.start, query.goal, scratch.hierarchy, query.cells);
        const std::size_t expansion_count = scratch.hierarchy.state.expansion_count;
        return {.cost = cost, .expansion_count = expansion_count, .work = work_per_expansion * expansion_count};
    }

    std::size_t bytes_used() const { return hierarchy.bytes_used(); }
};

template <class Overlay>
struct LandmarksMethod {
    static constexpr BakeMethod method = BakeMethod::landmarks;
    static constexpr std::uint64_t work_per_overlay_unit = 30;

    Overlay overlay;
    bool is_symmetric;

    LandmarksMethod(bool has_symmetric_costs, std::pmr::memory_resource* memory)
        : overlay(memory), is_symmetric(has_symmetric_costs) {}

    /// Returns false if the overlay exceeds `budget`.
    bool build(const overlay::MapSource& source, std::uint64_t node_count, BuildBudget& budget,
               std::pmr::memory_resource* memory) {
        constexpr std::uint64_t work_per_node = 190;
        constexpr std::size_t slice_units = 100'000;
        const std::uint64_t estimated_work = work_per_node * node_count;
        if (estimated_work > budget.get_work_limit()) return false;
        const std::uint64_t estimated_bytes = Overlay::estimate_bytes(source, memory);
        if (estimated_bytes > budget.get_remaining_bytes() - budget.get_remaining_bytes() / 32) return false;
        while (!overlay.update(source, slice_units)) {
            const auto progress = static_cast<double>(budget.get_consumed_work()) / static_cast<double>(estimated_work);
            if (!budget.consume_work(work_per_overlay_unit * slice_units, min_value(progress, 1.0))) return false;
        }
        return overlay.is_current(source) && overlay.bytes_used() <= budget.get_remaining_bytes();
    }

    template <Scratch Memory>
    IndexResult find_path(const IndexQuery& query, Memory& scratch) const {
        using enum IndexSearchStatus;
        auto& search = scratch.overlay;
        search.start(overlay, {.start = query.start,
                               .goals = ListView<Cell>(&query.goal, &query.goal + 1),
                               .is_symmetric = is_symmetric});
        const IndexSearchStatus status = search.advance(overlay);
        if (status == found && query.cells != nullptr) search.write_cells(overlay, *query.cells);
        return {.cost = status == found || status == no_path ? search.get_cost() : IndexResult::unknown_cost,
                .expansion_count = search.get_work(),
                .work = work_per_overlay_unit * search.get_work()};
    }

    std::size_t bytes_used() const { return overlay.bytes_used(); }
};

/// It keeps only the connected components, so that an unreachable goal needs no search.
struct LiveMethod {
    static constexpr BakeMethod method = BakeMethod::live;

    MapConnectivity connectivity;

    template <Scratch Memory>
    IndexResult find_path(const IndexQuery& query, Memory& /*scratch*/) const {
        const bool is_connected = connectivity.is_connected(from_plane_cell(query.start), from_plane_cell(query.goal));
        return {.cost = is_connected ? IndexResult::unknown_cost : infinite_cost};
    }

    std::size_t bytes_used() const { return connectivity.bytes_used(); }
};

}  // namespace gridwend::detail
