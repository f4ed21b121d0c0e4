// The weakly connected components of the overlay graph, repaired locally after each edit.
#pragma once

#include <cstddef>
#include <cstdint>

#include "overlay_graph.hpp"

namespace gridwend::detail::overlay {

/// Appends copies of `value` until `buffer` has `size` items.
template <class T>
void extend_buffer(Buffer<T>& buffer, std::size_t size, T value) {
    while (buffer.size() < size) buffer.push_back(value);
}

class ClusterComponents {
public:
    using Label = std::uint32_t;

    explicit ClusterComponents(std::pmr::memory_resource* memory)
        : labels_(memory),
          components_(memory),
          unused_labels_(memory),
          cluster_groups_(memory),
          groups_(memory),
          zones_(memory),
          visited_(memory) {}

    Label get_label(ClusterId cluster) const { return labels_[cluster]; }
    /// Exceeds every label.
    std::size_t get_label_limit() const { return components_.size(); }
    std::size_t get_cluster_count(Label label) const { return components_[label].cluster_count; }

    void remove_cluster(ClusterId cluster) {
        if (cluster < labels_.size()) set_label(cluster, none);
    }

    /// Records that two tiles were linked before an edit. The next `repair` must be given both.
    void add_old_link(TileId a, TileId b) {
        add_zones(std::size_t{max_value(a, b)} + 1);
        join_zones(a, b);
    }

    /// `tiles` holds every tile whose clusters or links have changed. A breadth-first search from each of their
    /// clusters runs until the old labels on its frontier are known to hold, so it is local unless a component splits
    /// or merges. Returns the number of clusters visited.
    template <WeightType Weight>
    std::size_t repair(const OverlayGraph<Weight>& graph, ListView<TileId> tiles) {
        extend_buffer(labels_, graph.clusters.size(), none);
        extend_buffer(cluster_groups_, graph.clusters.size(), none);
        add_zones(graph.tiles.size());
        groups_.clear();
        visited_.clear();
        for (const TileId tile : tiles) {
            for (const ClusterId cluster : graph.tiles[tile].clusters) {
                cluster_groups_[cluster] = static_cast<std::uint32_t>(groups_.size());
                groups_.push_back({cluster_groups_[cluster], none, tile, none});
                visited_.push_back(cluster);
            }
        }
        std::size_t frontier = 0;
        do {
            for (const std::size_t end = visited_.size(); frontier < end; ++frontier) {
                expand_cluster(graph.clusters[visited_[frontier]], cluster_groups_[visited_[frontier]]);
            }
        } while (!match_frontier_labels(frontier, tiles));
        for (const TileId tile : tiles) zones_[tile].parent = tile;

        for (const ClusterId cluster : visited_) {
            Group& group = groups_[find_root(std::exchange(cluster_groups_[cluster], none))];
            if (group.label == none) group.label = allocate_label();
            set_label(cluster, group.label);
        }
        return visited_.size();
    }

    std::size_t bytes_used() const {
        return labels_.bytes_used() + components_.bytes_used() + unused_labels_.bytes_used() +
               cluster_groups_.bytes_used() + groups_.bytes_used() + zones_.bytes_used() + visited_.bytes_used();
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Component {
        std::uint32_t cluster_count;
        TileId zone;  // Only within `match_frontier_labels`.
    };

    /// The searches that have met, as a disjoint-set forest.
    struct Group {
        std::uint32_t parent;
        Label label;
        TileId tile;
        std::uint32_t next_in_zone;
    };

    /// The tiles that an old link or a group joins, as a disjoint-set forest. An old path enters and leaves the
    /// searched clusters in one zone, so each zone is checked alone, and searches from distant edits need not meet.
    struct Zone {
        TileId parent;
        std::uint32_t first_group;  // Only within `match_frontier_labels`.
    };

    template <class Set>
    static std::uint32_t find_root(Buffer<Set>& sets, std::uint32_t index) {
        while (sets[index].parent != index) index = sets[index].parent = sets[sets[index].parent].parent;
        return index;
    }

    std::uint32_t find_root(std::uint32_t group) { return find_root(groups_, group); }

    void add_zones(std::size_t tile_count) {
        while (zones_.size() < tile_count) zones_.push_back({static_cast<TileId>(zones_.size()), none});
    }

    void join_zones(TileId a, TileId b) {
        const TileId root = find_root(zones_, a);
        zones_[find_root(zones_, b)].parent = root;
    }

    template <WeightType Weight>
    void expand_cluster(const Cluster<Weight>& cluster, std::uint32_t group) {
        ClusterId previous = no_cluster;
        for (const Link<Weight>& link : cluster.get_all_links()) {
            if (std::exchange(previous, link.cluster) == link.cluster) continue;
            if (cluster_groups_[link.cluster] == none) {
                cluster_groups_[link.cluster] = group;
                visited_.push_back(link.cluster);
            } else {
                const std::uint32_t root = find_root(cluster_groups_[link.cluster]);
                groups_[find_root(group)].parent = root;
                join_zones(groups_[root].tile, groups_[group].tile);
            }
        }
    }

    /// If, in each zone, the frontier's groups and old labels match one to one, gives each of those groups its label.
    bool match_frontier_labels(std::size_t frontier, ListView<TileId> tiles) {
        bool is_one_to_one = true;
        for (std::size_t i = frontier; i < visited_.size(); ++i) {
            const std::uint32_t root = find_root(cluster_groups_[visited_[i]]);
            Group& group = groups_[root];
            const Label previous_label = std::exchange(group.label, labels_[visited_[i]]);
            if (previous_label == none)
                group.next_in_zone = std::exchange(zones_[find_root(zones_, group.tile)].first_group, root);
            is_one_to_one = is_one_to_one && (previous_label == none || previous_label == group.label);
        }
        for (const TileId zone : tiles) {
            for (auto i = std::exchange(zones_[zone].first_group, none); i != none; i = groups_[i].next_in_zone) {
                if (std::exchange(components_[groups_[i].label].zone, zone) == zone) is_one_to_one = false;
            }
        }
        for (std::size_t i = frontier; i < visited_.size(); ++i) {
            components_[labels_[visited_[i]]].zone = none;
            if (!is_one_to_one) groups_[find_root(cluster_groups_[visited_[i]])].label = none;
        }
        return is_one_to_one;
    }

    Label allocate_label() {
        if (!unused_labels_.empty()) return unused_labels_.pop_back();
        components_.push_back({0, none});
        return static_cast<Label>(components_.size() - 1);
    }

    void set_label(ClusterId cluster, Label label) {
        if (label != none) ++components_[label].cluster_count;
        const Label previous = std::exchange(labels_[cluster], label);
        if (previous != none && --components_[previous].cluster_count == 0) unused_labels_.push_back(previous);
    }

    Buffer<Label> labels_;
    Buffer<Component> components_;
    Buffer<Label> unused_labels_;

    // Scratch for `repair`.
    Buffer<std::uint32_t> cluster_groups_;
    Buffer<Group> groups_;
    Buffer<Zone> zones_;
    Buffer<ClusterId> visited_;
};

}  // namespace gridwend::detail::overlay
