// An overlay of one weight type, and the resumable stages that build it and repair it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../index_search.hpp"
#include "cluster_components.hpp"
#include "dirty_tiles.hpp"
#include "landmarks.hpp"
#include "tile_builder.hpp"
#include "tile_customization.hpp"
#include "tile_reader.hpp"

namespace gridwend::detail::overlay {

enum class UpdateStatus : std::uint8_t { complete, out_of_work, weight_overflow };

template <WeightType Weight>
class BasicOverlay {
public:
    BasicOverlay(const WeightEncoding& encoding, InstructionSet instruction_set, std::pmr::memory_resource* memory)
        : encoding_(encoding),
          instruction_set_(instruction_set),
          graph_(memory),
          components_(memory),
          landmarks_(memory),
          dirty_tiles_(memory),
          unconfirmed_tiles_(memory),
          unlinked_tiles_(memory),
          relinked_tiles_(memory),
          rebuilt_tiles_(memory),
          tile_scratch_(memory),
          search_scratch_(memory) {}

    const WeightEncoding& get_encoding() const { return encoding_; }
    InstructionSet get_instruction_set() const { return instruction_set_; }
    const OverlayGraph<Weight>& get_graph() const { return graph_; }
    std::int64_t get_cluster_component(ClusterId cluster) const { return components_.get_label(cluster); }
    /// Equal for cells that a path joins. Cells that cannot leave their tile have one value for each tile.
    std::int64_t get_component(Cell cell) const {
        const ClusterId cluster = graph_.get_home_cluster(cell);
        return cluster != no_cluster ? get_cluster_component(cluster)
                                     : -1 - std::int64_t{graph_.layout.get_home_tile(cell)};
    }
    unsigned get_landmark_mask() const { return rebuilt_tiles_.empty() ? landmarks_.get_feasible_mask() : 0; }
    /// Changes whenever a landmark starts to be reselected.
    std::size_t get_selection_count() const { return selection_count_; }

    bool is_synchronized(const MapSource& source) const { return dirty_tiles_.is_synchronized(source); }

    /// Whether the graph and its components are those of the map as it is now. The landmarks may lag.
    bool is_current(const MapSource& source) const {
        return dirty_tiles_.empty() && unlinked_tiles_.empty() && relinked_tiles_.empty() &&
               dirty_tiles_.is_synchronized(source);
    }

    /// False if a floor was resized, or the encoding does not suit a new floor or portal.
    bool can_update(const MapSource& source) const {
        for (int floor = 0; floor < graph_.layout.get_floor_count(); ++floor) {
            if (graph_.layout.get_floor_size(floor) != get_size(source.get_grid(floor))) return false;
        }
        if (source.get_floor_count() != graph_.layout.get_floor_count()) return source.make_encoding() == encoding_;
        for (const PortalGraph::Portal& portal : dirty_tiles_.get_new_portals(source)) {
            if (source.get_profile().get_scale().rescale(portal.cost) % encoding_.divisor != 0) return false;
        }
        return true;
    }

    /// Each stage starts only when those before it have finished. After `weight_overflow` the overlay is unusable.
    UpdateStatus update(const MapSource& source, WorkBudget& budget) {
        add_new_floors(source);
        dirty_tiles_.collect_changes(source, graph_.layout);
        while (!dirty_tiles_.empty() || !unconfirmed_tiles_.empty()) {
            if (budget.is_exhausted()) return UpdateStatus::out_of_work;
            if (dirty_tiles_.empty()) dirty_tiles_.mark_tile(unconfirmed_tiles_.pop());
            if (!update_tile(source, dirty_tiles_.pop(), budget)) return UpdateStatus::weight_overflow;
        }
        for (; !unlinked_tiles_.empty(); budget.consume(link_work)) {
            if (budget.is_exhausted()) return UpdateStatus::out_of_work;
            const TileId tile = unlinked_tiles_.pop();
            link_clusters(graph_, tile);
            relinked_tiles_.insert(tile);
        }
        if (!relinked_tiles_.empty()) {
            budget.consume(scan_work * components_.repair(graph_, relinked_tiles_.get_tiles()));
            relinked_tiles_.clear();
        }
        if (changed_cluster_count_ != 0) schedule_selection();
        const bool is_complete = update_landmarks(budget);
        if (landmarks_.has_overflow() && sizeof(Weight) == 4) return UpdateStatus::weight_overflow;
        return is_complete ? UpdateStatus::complete : UpdateStatus::out_of_work;
    }

    std::size_t bytes_used() const {
        return graph_.bytes_used() + components_.bytes_used() + landmarks_.bytes_used() + dirty_tiles_.bytes_used() +
               unconfirmed_tiles_.bytes_used() + unlinked_tiles_.bytes_used() + relinked_tiles_.bytes_used() +
               rebuilt_tiles_.bytes_used() + tile_scratch_.bytes_used() + search_scratch_.bytes_used();
    }

private:
    static constexpr std::size_t read_work = 60;
    static constexpr std::size_t build_work = 1000;
    static constexpr std::size_t link_work = 30;
    static constexpr std::size_t pull_work = 100;
    static constexpr std::size_t scan_work = 12;
    static constexpr std::size_t max_scans_per_tile = 32;

    static Cell get_size(const Grid& grid) { return {grid.width(), grid.height()}; }

    void add_new_floors(const MapSource& source) {
        const int first_floor = graph_.layout.get_floor_count();
        for (int floor = first_floor; floor < source.get_floor_count(); ++floor) {
            graph_.layout.add_floor(get_size(source.get_grid(floor)));
        }
        if (first_floor == 0) graph_.tiles.reserve(graph_.layout.get_tile_count());
        for (int floor = first_floor; floor < source.get_floor_count(); ++floor) {
            const Cell size = graph_.layout.get_floor_size(floor);
            for (int y = 0; y < size.y; y += tile_pitch) {
                for (int x = 0; x < size.x; x += tile_pitch) {
                    dirty_tiles_.mark_tile(static_cast<TileId>(graph_.tiles.size()));
                    graph_.tiles.emplace_back(to_plane_cell({x, y, floor}), graph_.clusters.get_resource());
                }
            }
        }
    }

    /// Rebuilds the tile if its graph has changed. Returns false if its weights overflow.
    bool update_tile(const MapSource& source, const DirtyTiles::Entry& entry, WorkBudget& budget) {
        Tile<Weight>& tile = graph_.tiles[entry.tile];
        TileReader<Weight> reader(source, encoding_, tile.origin);
        budget.consume(read_work);
        if (!entry.has_portal_change && entry.area != LocalArea{} && !reader.may_differ(tile.graph, entry.area))
            return true;
        if (!reader.read(tile_scratch_)) return false;
        if (tile_scratch_ == tile.graph) return true;

        budget.consume(build_work);
        const TileComponents components(tile_scratch_);
        // Most edits change only distances, and the links, components and potentials stay in place.
        const bool keeps_clusters = has_same_boundary(graph_, tile, tile_scratch_, components);
        if (!keeps_clusters) remove_clusters(entry.tile);
        assign_tightly(tile.graph.cells, tile_scratch_.cells);
        assign_tightly(tile.graph.palette, tile_scratch_.palette);
        assign_tightly(tile.graph.portals, tile_scratch_.portals);
        if (keeps_clusters) {
            tile.partition[0] = components.partition;
        } else {
            build_clusters(graph_, entry.tile, components);
            unlinked_tiles_.insert(entry.tile);
            for_each_linked_tile(tile, [&](TileId target) { unlinked_tiles_.insert(target); });
            rebuilt_tiles_.insert(entry.tile);
        }
        const MatrixChanges<Weight> changes = customize_clusters(graph_, tile, instruction_set_, search_scratch_);
        changed_cluster_count_ += tile.clusters.size();
        if (!keeps_clusters) {
            add_scan_credit(max_scans_per_tile);
            return true;
        }
        for (const ClusterId id : tile.clusters) landmarks_.invalidate_rows(graph_, id, changes.lowered_row_words);
        // The bounds are loosened by at most the increase.
        const std::int64_t increase_per_scan =
            graph_.clusters[tile.clusters[0]].bucket_width / std::int64_t{max_scans_per_tile} + 1;
        add_scan_credit(static_cast<std::size_t>(
            min_value<std::int64_t>(changes.max_increase / increase_per_scan, max_scans_per_tile)));
        return true;
    }

    /// Comes before the tile takes the graph in `tile_scratch_`.
    void remove_clusters(TileId id) {
        const Tile<Weight>& tile = graph_.tiles[id];
        if (!has_equal_items(tile_scratch_.portals, tile.graph.portals)) {
            unconfirmed_tiles_.insert(id);
            for (const TileGraph<Weight>* graph : {&tile.graph, &std::as_const(tile_scratch_)}) {
                for (const PortalEdge<Weight>& portal : graph->portals) {
                    dirty_tiles_.mark_tile(graph_.layout.get_home_tile(portal.other_end));
                }
            }
        }
        for_each_linked_tile(tile, [&](TileId target) {
            components_.add_old_link(id, target);
            relinked_tiles_.insert(target);
        });
        for (const ClusterId cluster : tile.clusters) components_.remove_cluster(cluster);
    }

    /// May visit a tile several times.
    template <class Visitor>
    void for_each_linked_tile(const Tile<Weight>& tile, const Visitor& visitor) const {
        for (const LocalCell cell : tile.slot_cells) {
            for_each_link_target(graph_.layout, tile, cell,
                                 [&](TileId target, Cell, Weight, bool) { visitor(target); });
        }
    }

    /// Edits loosen the bounds, so one landmark at a time is reselected in the background, at a rate that keeps its
    /// cost below that of rebuilding the tiles.
    void add_scan_credit(std::size_t scan_count) {
        scan_credit_ += scan_count;
        background_scan_limit_ += 2 * scan_count;
    }

    /// After many edits at once, every landmark is reselected.
    void schedule_selection() {
        const bool has_many_edits = std::exchange(changed_cluster_count_, 0) > graph_.get_cluster_count() / 4 + 8;
        if (std::exchange(has_selection_, true) && !has_many_edits) return;
        landmarks_.clear();
        rebuilt_tiles_.clear();
        scan_credit_ = background_scan_limit_ = 0;
        // The first landmark is arbitrary, so it is selected again.
        remaining_selection_count_ = landmark_count + 1;
    }

    bool update_landmarks(WorkBudget& budget) {
        while (!rebuilt_tiles_.empty()) {
            if (budget.is_exhausted()) return false;
            budget.consume(pull_work);
            for (const ClusterId id : graph_.tiles[rebuilt_tiles_.pop()].clusters)
                landmarks_.pull_potentials(graph_, id);
        }
        while (landmarks_.is_repairing() || remaining_selection_count_ != 0) {
            if (budget.is_exhausted()) return false;
            if (landmarks_.is_repairing()) {
                budget.consume(scan_work *
                               landmarks_.continue_repair(graph_, get_scan_limit(budget), instruction_set_));
            } else {
                if (!landmarks_.is_selecting()) select_next_landmark(budget);
                continue_selection(SIZE_MAX, budget);
                if (!landmarks_.is_selecting()) --remaining_selection_count_;
            }
        }
        update_background_landmark(budget);
        return true;
    }

    /// Queries do without a landmark while it is being reselected.
    void update_background_landmark(WorkBudget& budget) {
        constexpr std::size_t min_scan_count = 256;
        if (budget.is_exhausted()) return;
        const std::size_t selection_cost = 4 * graph_.get_cluster_count() + min_scan_count;
        if (!landmarks_.is_selecting() && scan_credit_ >= selection_cost) {
            scan_credit_ = min_value(scan_credit_ - selection_cost, selection_cost);
            select_next_landmark(budget);
            background_scan_limit_ = min_scan_count;
        }
        continue_selection(std::exchange(background_scan_limit_, 0), budget);
    }

    void select_next_landmark(WorkBudget& budget) {
        landmarks_.select(graph_, components_, selection_count_++ % landmark_count);
        budget.consume(2 * graph_.clusters.size());
    }

    void continue_selection(std::size_t max_scans, WorkBudget& budget) {
        max_scans = min_value(max_scans, get_scan_limit(budget));
        budget.consume(scan_work * landmarks_.continue_selection(graph_, max_scans, instruction_set_));
    }

    static std::size_t get_scan_limit(const WorkBudget& budget) { return budget.remaining / scan_work + 1; }

    WeightEncoding encoding_;
    InstructionSet instruction_set_;
    OverlayGraph<Weight> graph_;
    ClusterComponents components_;
    Landmarks<Weight> landmarks_;

    // The input of each stage, in order.
    DirtyTiles dirty_tiles_;
    /// Those whose portals have changed. They are read again, because between two slices an edit may have restored a
    /// portal's other end, whose tile then sees no change.
    TileSet unconfirmed_tiles_;
    TileSet unlinked_tiles_;
    TileSet relinked_tiles_;
    TileSet rebuilt_tiles_;
    std::size_t remaining_selection_count_ = 0;

    TileGraph<Weight> tile_scratch_;
    Buffer<std::byte> search_scratch_;
    std::size_t changed_cluster_count_ = 0;
    bool has_selection_ = false;
    std::size_t selection_count_ = 0;
    std::size_t background_scan_limit_ = 0;
    std::size_t scan_credit_ = 0;
};

}  // namespace gridwend::detail::overlay
