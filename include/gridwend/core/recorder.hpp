// An observer that records a search, so that it can be listed or replayed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "../cell.hpp"
#include "../support/buffer.hpp"
#include "key_index.hpp"
#include "observer.hpp"

namespace gridwend {

/// Records the latest search that it observed.
template <class Node>
class BasicRecorder {
public:
    using Event = SearchEvent<Node>;

    BasicRecorder() = default;
    /// A recorder that will allocate from `memory`.
    explicit BasicRecorder(std::pmr::memory_resource* memory) : events_(memory) {}

    /// Appends `event`.
    void operator()(const Event& event) { events_.push_back(event); }

    /// Removes all events. A search calls this as it begins.
    void clear() { events_.clear(); }

    /// Every step, in order.
    ListView<Event> events() const { return events_; }

    /// The latest event of each node in the open set after the first `steps` events, in the order first seen.
    std::vector<Event> open(std::size_t steps = SIZE_MAX) const { return get_latest_events(steps, false); }

    /// The same for the closed set.
    std::vector<Event> closed(std::size_t steps = SIZE_MAX) const { return get_latest_events(steps, true); }

private:
    std::vector<Event> get_latest_events(std::size_t steps, bool is_closed) const {
        detail::KeyIndex<Node, std::size_t> latest_event(events_.get_resource());
        for (std::size_t i = 0; i < detail::min_value(steps, events_.size()); ++i) {
            latest_event[latest_event.add(events_[i].node, i)].value = i;
        }
        std::vector<Event> result;
        for (std::uint32_t index = 0; index < latest_event.size(); ++index) {
            const Event& event = events_[latest_event[index].value];
            if ((event.change == NodeChange::closed) == is_closed) result.push_back(event);
        }
        return result;
    }

    detail::Buffer<Event> events_;
};

/// Records a search of grid cells.
using Recorder = BasicRecorder<Cell>;

namespace detail {

template <class Observer>
void reset_observer(Observer& /*observer*/) {}

template <class Node>
void reset_observer(BasicRecorder<Node>& recorder) {
    recorder.clear();
}

}  // namespace detail
}  // namespace gridwend
