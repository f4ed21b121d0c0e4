// Fast, optimal paths on a map that keeps changing. See docs/search-index.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>

#include "pathfinder.hpp"
#include "query/index_driver.hpp"

namespace gridwend {

/// Precomputed distances for one type of unit on one map, repaired locally after edits. Give it to a Pathfinder in
/// place of the map. Its answers are always those for the map as it is now.
class SearchIndex {
public:
    /// Keeps a reference to `map`, which is a Grid, a HexMap, a WrappedMap or a LayeredMap. `options` give the rules of
    /// movement, and are the options of a query that passes none. The first `apply_edits` builds the index.
    template <detail::LastingMap Map>
    explicit SearchIndex(Map&& map, const Options& options = {}, std::pmr::memory_resource* memory = nullptr) {
        using detail::get_view;
        using State = detail::IndexStructures<detail::DeferredOverlay<Map>>;
        get_view(map).validate(options);
        memory = detail::get_resource_or_default(memory);
        state_ = std::pmr::polymorphic_allocator<>(memory).new_object<State>(get_view(map), options, memory);
    }

    // A copied or moved struct that held both a grid and its index would refer to the old grid.
    SearchIndex(const SearchIndex&) = delete;
    SearchIndex& operator=(const SearchIndex&) = delete;
    ~SearchIndex() { state_->destroy(); }

    /// Builds the index, or repairs what the edits since the last call have touched. It stops after about `max_work`,
    /// in the unit of `Pathfinder::advance`, and returns whether it has finished. The next call continues.
    bool apply_edits(std::size_t max_work = SIZE_MAX) { return state_->apply_edits(max_work); }

    /// False while there are unapplied edits that make queries fall back on the slower live search.
    bool is_up_to_date() const { return state_->is_up_to_date(); }

    /// The options that the constructor was given.
    const Options& get_options() const { return state_->get_options(); }

    /// The bytes that the index has allocated.
    std::size_t bytes_used() const { return state_->bytes_used(); }

private:
    friend const detail::IndexState& get_state(const SearchIndex& index) { return *index.state_; }

    detail::IndexState* state_;
};

/// A cheapest path to any of `goals`; its `goal_index()` says which.
template <class Node = Cell, detail::StepRule<Node> Rule = detail::NoRule>
BasicPath<Node> find_nearest(const SearchIndex& index, Node start, ListView<std::type_identity_t<Node>> goals,
                             const Options& options, Rule&& rule = {}) {
    BasicPath<Node> path;
    Pathfinder().find_nearest(index, start, goals, path, options, rule);
    return path;
}

template <class Node = Cell>
BasicPath<Node> find_nearest(const SearchIndex& index, Node start, ListView<std::type_identity_t<Node>> goals) {
    return find_nearest(index, start, goals, index.get_options());
}

/// A cheapest path. For many queries, a Pathfinder is faster.
template <class Node = Cell, detail::StepRule<Node> Rule = detail::NoRule>
BasicPath<Node> find_path(const SearchIndex& index, Node start, std::type_identity_t<Node> goal, const Options& options,
                          Rule&& rule = {}) {
    return find_nearest(index, start, {goal}, options, rule);
}

template <class Node = Cell>
BasicPath<Node> find_path(const SearchIndex& index, Node start, std::type_identity_t<Node> goal) {
    return find_path(index, start, goal, index.get_options());
}

}  // namespace gridwend
