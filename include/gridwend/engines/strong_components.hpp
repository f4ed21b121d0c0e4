// Strongly connected components (Tarjan, 1972) of a small directed graph, and reachability between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "../core/key_index.hpp"
#include "../support/buffer.hpp"

namespace gridwend::detail {

/// The vertices are the keys that some edge names. Components are numbered in reverse topological order.
class StrongComponents {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    explicit StrongComponents(std::pmr::memory_resource* memory)
        : vertices_(memory), edges_(memory), first_exits_(memory), stack_(memory), call_stack_(memory) {}

    void clear() {
        vertices_.clear();
        edges_.clear();
        first_exits_.clear();
    }

    void add_edge(std::uint32_t from_key, std::uint32_t to_key) {
        const std::uint32_t to = vertices_.add(to_key, {}), from = vertices_.add(from_key, {});
        std::uint32_t& first_edge = vertices_[from].value.next_edge;
        if (first_edge != none && edges_[first_edge].to == to) return;
        edges_.push_back({from, to, first_edge});
        first_edge = static_cast<std::uint32_t>(edges_.size() - 1);
    }

    /// Numbers the components, and relinks the edges between them into a list for each component.
    void compute_components() {
        stack_.clear();
        call_stack_.clear();
        std::uint32_t visit_count = 0;
        for (std::uint32_t root = 0; root < vertices_.size(); ++root) {
            if (vertices_[root].value.visit_index == none) call_stack_.push_back(root);
            while (!call_stack_.empty()) advance_search(visit_count);
        }
        for (std::uint32_t i = 0; i < edges_.size(); ++i) {
            const std::uint32_t from = vertices_[edges_[i].from].value.component;
            const std::uint32_t to = vertices_[edges_[i].to].value.component;
            if (from != to) edges_[i] = {from, to, std::exchange(first_exits_[from], i)};
        }
    }

    std::uint32_t get_vertex_count() const { return vertices_.size(); }
    std::uint32_t get_key(std::uint32_t vertex) const { return vertices_[vertex].key; }
    std::uint32_t get_vertex_component(std::uint32_t vertex) const { return vertices_[vertex].value.component; }
    std::size_t get_component_count() const { return first_exits_.size(); }

    /// `none` for a key that no edge names.
    std::uint32_t get_component(std::uint32_t key) const {
        const std::uint32_t vertex = vertices_.find(key);
        return vertex == none ? none : vertices_[vertex].value.component;
    }

    /// Whether a path leads from one component to another. It searches only the components between them in the order.
    bool is_reachable(std::uint32_t from, std::uint32_t to) const {
        if (from <= to) return from == to;
        // Several threads may call this, so the scratch memory is local.
        alignas(std::max_align_t) std::byte local_bytes[4096];
        std::pmr::monotonic_buffer_resource memory(local_bytes, sizeof local_bytes, std::pmr::new_delete_resource());
        KeyIndex<std::uint32_t, bool> queue(&memory);
        queue.add(from, true);
        for (std::uint32_t i = 0; i < queue.size(); ++i) {
            for (std::uint32_t edge = first_exits_[queue[i].key]; edge != none; edge = edges_[edge].next) {
                if (edges_[edge].to == to) return true;
                if (edges_[edge].to > to) queue.add(edges_[edge].to, true);
            }
        }
        return false;
    }

    std::size_t bytes_used() const {
        return vertices_.bytes_used() + edges_.bytes_used() + first_exits_.bytes_used() + stack_.bytes_used() +
               call_stack_.bytes_used();
    }

private:
    struct Vertex {
        std::uint32_t next_edge = none;  // The first that the search has not finished.
        std::uint32_t visit_index = none;
        std::uint32_t low_link = none;
        std::uint32_t component = none;
    };

    struct Edge {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t next;
    };

    /// Descends into the next unvisited successor of the top vertex, or returns from that vertex.
    void advance_search(std::uint32_t& visit_count) {
        const std::uint32_t index = call_stack_.back();
        Vertex& vertex = vertices_[index].value;
        if (vertex.visit_index == none) {
            vertex.visit_index = vertex.low_link = visit_count++;
            stack_.push_back(index);
        }
        for (; vertex.next_edge != none; vertex.next_edge = edges_[vertex.next_edge].next) {
            const Vertex& successor = vertices_[edges_[vertex.next_edge].to].value;
            if (successor.visit_index == none) return call_stack_.push_back(edges_[vertex.next_edge].to);
            if (successor.component == none) vertex.low_link = min_value(vertex.low_link, successor.low_link);
        }
        call_stack_.pop_back();
        if (vertex.low_link != vertex.visit_index) return;
        while (vertex.component == none)
            vertices_[stack_.pop_back()].value.component = static_cast<std::uint32_t>(first_exits_.size());
        first_exits_.push_back(none);
    }

    KeyIndex<std::uint32_t, Vertex> vertices_;
    Buffer<Edge> edges_;
    Buffer<std::uint32_t> first_exits_;  // For each component, a list of the edges that leave it.
    Buffer<std::uint32_t> stack_;
    Buffer<std::uint32_t> call_stack_;
};

}  // namespace gridwend::detail
