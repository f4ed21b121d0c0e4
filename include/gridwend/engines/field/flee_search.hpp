// Builds a field that leads away from threats: a Dijkstra map in which every cell is a goal, and safer ones are
// cheaper.
#pragma once

#include <cstddef>
#include <cstdint>

#include "blocked_cells.hpp"
#include "goal_marker.hpp"

namespace gridwend::detail {

/// What a step from each cell near a threat adds to the field's cost, but not to a path's.
using FleePenalties = KeyIndex<NodeIndex, Cost>;

struct FleeScratch {
    FieldStore threat_distances;
    Buffer<Cost> destination_bands;

    explicit FleeScratch(std::pmr::memory_resource* memory) : threat_distances(memory), destination_bands(memory) {}

    std::size_t bytes_used() const { return threat_distances.bytes_used() + destination_bands.bytes_used(); }
};

/// Three searches:
/// 1. The walking distance from the threats, for which only walls matter.
/// 2. With every terrain at cost 1, each cell's destination: the one that minimises the walk minus `boldness` times
///    the destination's distance.
/// 3. If terrain or a rule has other costs, the best route to any of those destinations that is in the same band of
///    distance or a safer one. Each band is half as far as the last, which allows a detour around expensive terrain.
template <Topology T>
class FleeSearch {
public:
    /// `search` has an empty store, and its limits apply to the first search.
    FleeSearch(FieldSearch<T>& search, FleeScratch& scratch, double boldness)
        : search_(search),
          store_(search.store),
          threats_(scratch.threat_distances),
          destination_bands_(scratch.destination_bands),
          user_rule_(search.settings.rule),
          unit_(search.topology.get_scale().unit),
          gain_(static_cast<Cost>(boldness * gain_unit)) {}

    /// `threat_search` is for a one-cell unit with flat costs, on `threat_distances`, with the threats as its goals.
    void measure_distances(FieldSearch<T>& threat_search, ListView<FieldGoal> threats) {
        for (const FieldGoal& threat : threats) {
            const NodeIndex index = threat_search.loader.add_cell(threat.cell);
            for (unsigned mask = threats_.is_traversable(index) ? 0 : threats_.get_steps(index); mask != 0;
                 mask &= mask - 1) {
                const unsigned d = find_lowest_bit(mask);
                threats_.add_goal(threat_search.loader.add_neighbour(index, d),
                                  threats_.get_step_cost(index, index, d));
            }
        }
        threat_search.reset_open_set();
        threat_search.open_goals();
        threat_search.run();
        for (int i = 1; i < search_.topology.get_unit_size(); ++i) {
            for (const unsigned d : {west, north}) extend_distances(threat_search, d);
        }
        // The same order of tiles gives both stores the same indices.
        for (std::uint32_t tile = 1; tile < threats_.tiles.size(); ++tile)
            search_.loader.add_cell(threats_.tiles[tile].key);
        for (const FieldGoal& threat : threats) flag_covering_positions(threat.cell);
    }

    /// `assign_costs()` restores the store's cost classes.
    template <std::invocable AssignCosts>
    void solve(const AssignCosts& assign_costs, bool allows_blocked_start, FleePenalties& penalties) {
        const auto rule = [this](NodeIndex from, NodeIndex to, unsigned d) { return get_extra_cost(from, to, d); };
        const Cost min_step_cost = search_.settings.min_step_cost;
        const bool can_prune = (search_.settings.common_flags & FieldFlags::unpruned) == 0;
        search_.settings = {.min_step_cost = unit_, .rule = EdgeRule(&rule)};
        const bool has_other_costs = flag_cells();
        store_.classes.flatten_costs();
        // Flat costs have no terrain boundary, so those flags are saved in the store of the first search.
        if (has_other_costs && can_prune) swap_boundary_flags();
        add_destinations();
        solve_field(search_);
        if (has_other_costs) {
            keep_chosen_destinations();
            assign_costs();
            if (can_prune) swap_boundary_flags();
            is_routing_ = true;
            search_.settings.min_step_cost = min_step_cost;
            solve_field(search_);
        }
        record_penalties(penalties);
        if (allows_blocked_start) BlockedCellSearch<T>(search_).extend_field();
    }

private:
    static constexpr Cost gain_unit = 256;

    /// Within this distance of a threat, a step has a penalty for the part of its length that does not lead away. So a
    /// unit that must pass a threat backs off first, and keeps its distance where there is space.
    static constexpr Cost danger_distance = 8;
    static constexpr Cost detour_penalty = 2;    // For each unit of length.
    static constexpr Cost approach_penalty = 3;  // For a step that ends nearer.

    /// `factor` is in 256ths. The product saturates.
    static Cost multiply(Cost cost, Cost factor) {
        return min_value(cost / gain_unit, cost_ceiling / 2 / factor) * factor + cost % gain_unit * factor / gain_unit;
    }

    GRIDWEND_INLINE Cost get_distance(NodeIndex index) const {
        return index < threats_.get_index_count() ? threats_.costs[index] : infinite_cost;
    }

    GRIDWEND_INLINE bool is_in_reach(NodeIndex index) const {
        return threats_.costs[index] != infinite_cost && store_.is_traversable(index);
    }

    GRIDWEND_INLINE Cost get_length(NodeIndex index, unsigned direction) const {
        return store_.classes.get_step_costs(blocked_class)(store_.has_flag(index, FieldFlags::hex) ? east : direction);
    }

    /// Grows the footprint by one cell: a position is as near to a threat as its nearest cell.
    void extend_distances(FieldSearch<T>& threat_search, unsigned direction) {
        Buffer<Cost>& old_distances = destination_bands_;  // Unused until `solve`.
        old_distances = threats_.costs;
        for (NodeIndex index = FieldStore::tile_area; index < old_distances.size(); ++index) {
            if (old_distances[index] == infinite_cost || !has_direction(threats_.neighbour_masks[index], direction))
                continue;
            const NodeIndex position = threat_search.loader.add_neighbour(index, direction);
            threats_.costs[position] = min_value(threats_.costs[position], old_distances[index]);
        }
    }

    void flag_covering_positions(Cell threat) {
        const auto& floor = search_.topology.get_floor(threat);
        const Cell local = search_.topology.to_floor_cell(threat);
        const int size = floor.get_unit_size();
        for (int i = 0; i < size * size; ++i) {
            const Cell cell = floor.get_geometry().wrap_cell({local.x - i % size, local.y - i / size});
            if (!floor.contains(cell)) continue;
            const NodeIndex index = search_.loader.add_cell({cell.x, cell.y + (threat.y - local.y)});
            store_.flags[index] |= FieldFlags::threat;
        }
    }

    /// Flags the cells whose steps need `get_extra_cost`. Returns whether a step may cost other than its length.
    bool flag_cells() {
        std::uint32_t class_counts[256] = {};
        const CostScale scale = search_.topology.get_scale();
        for (NodeIndex index = FieldStore::tile_area; index < threats_.get_index_count(); ++index) {
            if (threats_.costs[index] == infinite_cost) continue;
            const Cost distance = threats_.costs[index] = scale.rescale(threats_.costs[index]);
            if (!store_.is_traversable(index)) continue;
            max_distance_ = max_value(max_distance_, distance);
            ++class_counts[store_.cost_classes[index]];
            // Pruning assumes that the steps within one cell have no penalty.
            if (distance < (danger_distance + 3) * unit_) store_.flags[index] |= FieldFlags::stored_parents;
        }
        bool has_other_costs = user_rule_.is_present();
        std::uint64_t cell_count = 0, cost_sum = 0;
        for (unsigned i = 1; i < 256; ++i) {
            if (class_counts[i] == 0) continue;
            const Cost cost = store_.classes.get_step_costs(static_cast<std::uint8_t>(i))(east);
            has_other_costs = has_other_costs || cost != unit_;
            cell_count += class_counts[i];
            cost_sum += class_counts[i] * (cost * gain_unit / unit_);
        }
        mean_cost_ = max_value<Cost>(1, cost_sum / max_value<std::uint64_t>(1, cell_count));
        return has_other_costs;
    }

    void swap_boundary_flags() {
        for (NodeIndex index = FieldStore::tile_area; index < threats_.get_index_count(); index += 8) {
            const std::uint64_t own = load_bytes(&store_.flags[index]), saved = load_bytes(&threats_.flags[index]);
            const std::uint64_t difference = (own ^ saved) & FieldFlags::unpruned * each_byte;
            store_bytes(&store_.flags[index], own ^ difference);
            store_bytes(&threats_.flags[index], saved ^ difference);
        }
    }

    /// A cell from which some step gains as much as it costs cannot be a destination.
    void add_destinations() {
        const auto to_min_gain = [&](Cost cost) { return (cost * gain_unit + gain_ - 1) / gain_; };
        const Cost straight_gain = to_min_gain(unit_);
        const Cost diagonal_gain = to_min_gain(store_.classes.get_step_costs(blocked_class)(south_east));
        for (NodeIndex index = FieldStore::tile_area; index < threats_.get_index_count(); ++index) {
            if (!is_in_reach(index)) continue;
            const Cost distance = threats_.costs[index];
            const auto has_gain = [&](NodeIndex other, Cost min_gain) GRIDWEND_INLINE_LAMBDA {
                return get_distance(other) - (distance + min_gain) < infinite_cost - (distance + min_gain);
            };
            unsigned mask = store_.select_steps(index, false, [&](NodeIndex other, Cost length) GRIDWEND_INLINE_LAMBDA {
                return has_gain(other, length == unit_ ? straight_gain : diagonal_gain);
            });
            for (; mask != 0 && store_.flags[index] != 0; mask &= mask - 1) {
                const unsigned d = find_lowest_bit(mask);
                const NodeIndex other = store_.get_neighbour(index, d);
                const Cost extra_cost = get_extra_cost(index, other, d);
                if (extra_cost == 0 ||
                    (extra_cost != infinite_cost && has_gain(other, to_min_gain(get_length(index, d) + extra_cost))))
                    break;
            }
            if (mask == 0) store_.add_goal(index, multiply(max_distance_ - distance, gain_));
        }
    }

    /// Writes the band of each cell's destination to `destination_bands_`, and resets the costs.
    void keep_chosen_destinations() {
        destination_bands_.fill_bytes(store_.get_index_count(), infinite_cost & 0xFFU);
        Buffer<NodeIndex>& chain = search_.scratch.work_list;
        for (NodeIndex index = FieldStore::tile_area; index < store_.get_index_count(); ++index) {
            if (store_.costs[index] == infinite_cost) continue;
            chain.clear();
            NodeIndex ancestor = index;
            for (; ancestor != no_node && destination_bands_[ancestor] == infinite_cost;
                 ancestor = store_.get_parent(ancestor))
                chain.push_back(ancestor);
            const Cost band =
                ancestor != no_node
                    ? destination_bands_[ancestor]
                    : static_cast<Cost>(std::bit_width((max_distance_ + 1) / (get_distance(chain.back()) + 1)));
            for (const NodeIndex descendant : chain) destination_bands_[descendant] = band;
        }
        for (NodeIndex index = FieldStore::tile_area; index < store_.get_index_count(); ++index) {
            if (!store_.is_root(index)) store_.clear_flag(index, FieldFlags::goal);
            if (std::exchange(store_.costs[index], infinite_cost) == infinite_cost) continue;
            const auto is_in_other_band = [&](NodeIndex other, Cost /*step_cost*/) GRIDWEND_INLINE_LAMBDA {
                return destination_bands_[other] != destination_bands_[index];
            };
            if (store_.select_steps(index, false, is_in_other_band) != 0)
                store_.flags[index] |= FieldFlags::stored_parents;
        }
        // A step of distance is worth `boldness` steps on average terrain.
        for (Cost& start_cost : store_.start_costs) start_cost = multiply(start_cost, mean_cost_);
    }

    Cost get_penalty(NodeIndex from, NodeIndex to, unsigned direction) const {
        const Cost distance = get_distance(from), next_distance = get_distance(to);
        if (distance >= danger_distance * unit_ || direction == no_direction) return 0;
        const Cost straight_away = distance + get_length(from, direction);
        const Cost penalty = detour_penalty * (straight_away - min_value(straight_away, next_distance)) +
                             (next_distance < distance ? approach_penalty * unit_ : 0);
        // On expensive terrain a detour costs more, so the penalty must too.
        return penalty * max_value<Cost>(1, store_.classes.get_step_costs(store_.cost_classes[to])(east) / unit_);
    }

    Cost call_user_rule(NodeIndex from, NodeIndex to, unsigned direction) const {
        return user_rule_.is_present() ? user_rule_(from, to, direction) : 0;
    }

    Cost get_extra_cost(NodeIndex from, NodeIndex to, unsigned direction) const {
        // A large unit that covers a threat may need several steps to leave it.
        const bool is_leaving = search_.topology.get_unit_size() > 1 && store_.has_flag(from, FieldFlags::threat);
        if (store_.has_flag(to, FieldFlags::threat) && !is_leaving) return infinite_cost;
        if (!store_.is_traversable(from)) return call_user_rule(from, to, direction);
        if (get_distance(from) == infinite_cost || (is_routing_ && destination_bands_[to] > destination_bands_[from]))
            return infinite_cost;
        const Cost extra_cost = call_user_rule(from, to, direction);
        if (extra_cost == infinite_cost) return infinite_cost;
        return (is_routing_ ? extra_cost : 0) + get_penalty(from, to, direction);
    }

    /// Leaves each cell near a threat with one parent, so that it has one penalty.
    void record_penalties(FleePenalties& penalties) {
        for (NodeIndex index = FieldStore::tile_area; index < threats_.get_index_count(); ++index) {
            if (threats_.costs[index] >= danger_distance * unit_ || store_.costs[index] == infinite_cost) continue;
            const unsigned mask = store_.get_parent_mask(index);
            if (mask == 0) continue;
            const unsigned d = FieldStore::select_direction(mask);
            store_.links[index] = static_cast<FieldStore::Link>(to_direction_mask(d));
            penalties.add(index, get_penalty(index, store_.get_neighbour(index, d), d));
        }
    }

    FieldSearch<T>& search_;
    FieldStore& store_;
    FieldStore& threats_;
    Buffer<Cost>& destination_bands_;
    EdgeRule user_rule_;
    Cost unit_;
    Cost gain_;
    Cost max_distance_ = 0;
    Cost mean_cost_ = gain_unit;  // Of the terrain in reach, in 256ths.
    bool is_routing_ = false;
};

}  // namespace gridwend::detail
