// Turns the labels of a finished overlay search into cells.
//
// It follows tight edges back from the goal, and breaks each tie by the order of slots and links, which depends only on
// the map. So the cells do not depend on the order in which the search scanned the nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "search_endpoints.hpp"

namespace gridwend::detail::overlay {

template <WeightType Weight, WeightType Label>
class PathUnpacker {
public:
    explicit PathUnpacker(std::pmr::memory_resource* memory) : hops_(memory), plateau_(memory) {}

    /// It overwrites some of the keys in `space`.
    void write_cells(const OverlayGraph<Weight>& graph, SearchSpace<Weight, Label>& space, Cell start, Label distance,
                     Buffer<Cell>& cells) {
        graph_ = &graph;
        space_ = &space;
        cells.clear();
        const EndpointTile<Weight>& source = space.endpoints[0];
        if (get_direct_distance(space, start) == distance && distance != infinite_weight<Weight>) {
            cells.push_back(start);
            return append_descent(*space.find_goal_endpoint(source.tile), SearchDirection::backward,
                                  to_home_cell(start), cells);
        }
        // In the order of the goals, since the order in which their tiles were searched depends on the landmarks.
        for (const GoalTile& goal_tile : space.goal_tiles.get_tiles()) {
            if (goal_tile.endpoint == 0) continue;
            const EndpointTile<Weight>& goal = space.endpoints[goal_tile.endpoint];
            const Node last = find_last_node(goal, distance);
            if (last.state == no_state) continue;
            const Node first = collect_hops(last);
            cells.push_back(get_map_cell(last));
            for (const Hop& hop : hops_) append_hop(hop, cells);
            append_descent(source, SearchDirection::forward, get_local_cell(first), cells);
            for (Cell *low = cells.begin(), *high = cells.end() - 1; low < high;) std::swap(*low++, *high--);
            return append_descent(goal, SearchDirection::backward, get_local_cell(last), cells);
        }
        GRIDWEND_ASSERT(false);
    }

    std::size_t bytes_used() const { return hops_.bytes_used() + plateau_.bytes_used(); }

private:
    struct Node {
        StateIndex state;
        Slot slot;
    };

    /// A path within a tile, which is walked from `to` back to `from`. Without a table it is a portal from `from`.
    struct Hop {
        const ParentTable* parents;
        Cell origin;  // Only for a portal.
        LocalCell from;
        LocalCell to;
    };

    struct PlateauNode {
        Node node;
        std::size_t successor;
        bool is_portal;  // Whether the link to the successor is.
    };

    const Cluster<Weight>& get_cluster(Node node) const { return graph_->clusters[(*space_)[node.state].cluster]; }
    const Tile<Weight>& get_tile(Node node) const { return graph_->tiles[get_cluster(node).tile]; }
    LocalCell get_local_cell(Node node) const { return get_cluster(node).slot_cells[node.slot]; }
    Cell get_map_cell(Node node) const { return to_map_cell(get_tile(node).origin, get_local_cell(node)); }
    Label get_label(Node node) const { return space_->get_labels((*space_)[node.state])[node.slot]; }

    /// The boundary node from which a shortest path reaches a goal of this tile, if there is one.
    Node find_last_node(const EndpointTile<Weight>& goal, Label distance) const {
        for (const ClusterId id : graph_->tiles[goal.tile].clusters) {
            const StateIndex state = space_->find_state(id);
            if (state == no_state || !(*space_)[state].has_goal) continue;
            const Label* goal_distances = space_->get_goal_distances((*space_)[state]);
            for (Slot slot = 0; slot < graph_->clusters[id].slot_count; ++slot) {
                if (get_label({state, slot}) + goal_distances[slot] == distance) return {state, slot};
            }
        }
        return {no_state, 0};
    }

    bool is_reached_from_start(Node node) const {
        const EndpointTile<Weight>& source = space_->endpoints[0];
        if (get_cluster(node).tile != source.tile) return false;
        const Weight distance = source.distances[get_local_cell(node)];
        return distance == get_label(node) && distance != infinite_weight<Weight>;
    }

    /// The tight predecessor in the node's cluster that has the least label, or `no_slot`. A link has improved that
    /// one, because otherwise it would have a tight predecessor of its own.
    Slot find_entry_slot(Node node) const {
        const ClusterState<Label>& state = (*space_)[node.state];
        const Cluster<Weight>& cluster = get_cluster(node);
        const Label* labels = space_->get_labels(state);
        Label best_label = labels[node.slot];
        std::size_t best_slot = no_slot;
        for (std::size_t word = 0; word < count_slot_words(cluster.slot_count); ++word) {
            for (std::uint64_t bits = state.entry_words[word]; bits != 0; bits &= bits - 1) {
                const std::size_t slot = word * 64 + find_lowest_bit(bits);
                const bool is_tight = labels[slot] + cluster.get_row(slot)[node.slot] == labels[node.slot];
                const Label label = is_tight ? labels[slot] : no_key<Label>;
                best_slot = label < best_label ? slot : best_slot;
                best_label = min_value(label, best_label);
            }
        }
        return static_cast<Slot>(best_slot);
    }

    /// The common case: a node with one link, which a path can enter in no other way.
    Node find_only_twin(Node entry) const {
        const ListView<Link<Weight>> links = get_cluster(entry).get_links(entry.slot);
        if (links.size() != 1 || links[0].needs_forwarding || is_reached_from_start(entry)) return {no_state, 0};
        return {space_->find_state(links[0].cluster), links[0].slot};
    }

    void add_portal_hop(Node from) { hops_.push_back({nullptr, get_tile(from).origin, get_local_cell(from), 0}); }

    /// Adds the links from the plateau's first node back to the one at `index`.
    void add_plateau_hops(std::size_t index) {
        const std::size_t first_hop = hops_.size();
        for (; index != 0; index = plateau_[index].successor) {
            if (plateau_[index].is_portal) add_portal_hop(plateau_[index].node);
        }
        for (std::size_t low = first_hop, high = hops_.size(); low + 1 < high;) std::swap(hops_[low++], hops_[--high]);
    }

    /// Fills `hops_`, from `last` back to the node that is returned, which the start reaches within its tile.
    Node collect_hops(Node last) {
        hops_.clear();
        plateau_.clear();
        plateau_.push_back({last, 0, false});
        // Links of weight 0 form cycles, so a breadth-first search finds the way off each plateau of equal labels.
        for (std::size_t i = 0, first_candidate = 0;;) {
            GRIDWEND_ASSERT(i < plateau_.size());
            const Node node = plateau_[i].node;
            if (is_reached_from_start(node)) {
                add_plateau_hops(i);
                return node;
            }
            const Slot entry = i >= first_candidate ? find_entry_slot(node) : no_slot;
            const Node next = entry != no_slot ? Node{node.state, entry} : expand_plateau(i);
            if (next.state == no_state) {
                ++i;
                continue;
            }
            add_plateau_hops(i);
            if (entry != no_slot) {
                const ParentTable* parents = get_cluster(node).parent_tables + entry;
                hops_.push_back({parents, {}, get_local_cell(next), get_local_cell(node)});
                for (std::size_t word = 0; word < ParentTable::word_count; word += 16) {
                    GRIDWEND_PREFETCH(&parents->words[word]);
                }
            } else {
                add_portal_hop(next);
            }
            const Node twin = entry != no_slot ? find_only_twin(next) : Node{no_state, 0};
            plateau_.clear();
            plateau_.push_back({twin.state != no_state ? twin : next, 0, false});
            i = 0;
            first_candidate = entry != no_slot && twin.state == no_state ? 1 : 0;
        }
    }

    /// Queues the tight predecessors over links of weight 0. Returns one over a heavier link, if there is one.
    Node expand_plateau(std::size_t index) {
        constexpr Label visited = -1;
        const Node node = plateau_[index].node;
        space_->get_keys((*space_)[node.state])[node.slot] = visited;
        for (const Link<Weight>& link : get_cluster(node).get_links(node.slot)) {
            const Node other{space_->find_state(link.cluster), link.slot};
            if (other.state == no_state) continue;
            const Weight weight = graph_->get_reverse_weight((*space_)[node.state].cluster, node.slot, link);
            if (weight == infinite_weight<Weight> || get_label(other) + weight != get_label(node)) continue;
            if (weight != 0) return other;
            if (std::exchange(space_->get_keys((*space_)[other.state])[other.slot], visited) == visited) continue;
            plateau_.push_back({other, index, link.needs_forwarding && get_map_cell(other) != get_map_cell(node)});
        }
        return {no_state, 0};
    }

    static void append_hop(const Hop& hop, Buffer<Cell>& cells) {
        if (hop.parents == nullptr) return cells.push_back(to_map_cell(hop.origin, hop.from));
        const std::size_t size = cells.size();
        cells.resize(size + tile_cell_count);
        Cell* output = cells.data() + size;
        Cell cell = output[-1];
        for (std::size_t local = hop.to; local != hop.from;) {
            const unsigned direction = hop.parents->get_direction(local);
            local = offset_local_cell(local, direction);
            *output++ = cell = offset_cell(cell, direction);
        }
        cells.resize(static_cast<std::size_t>(output - cells.data()));
    }

    /// Appends the cells after `cell` on a shortest path to a cell of distance 0.
    void append_descent(const EndpointTile<Weight>& endpoint, SearchDirection direction, LocalCell cell,
                        Buffer<Cell>& cells) const {
        const Tile<Weight>& tile = graph_->tiles[endpoint.tile];
        while (endpoint.distances[cell] != 0) {
            cell = find_parent_cell(tile.graph, direction, endpoint.distances, cell);
            cells.push_back(to_map_cell(tile.origin, cell));
        }
    }

    const OverlayGraph<Weight>* graph_ = nullptr;
    SearchSpace<Weight, Label>* space_ = nullptr;
    Buffer<Hop> hops_;
    Buffer<PlateauNode> plateau_;
};

}  // namespace gridwend::detail::overlay
