// Runs the library's queries on a scene and keeps their results. Independent of SDL and Dear ImGui.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <gridwend/gridwend.hpp>

#include "crowd_demo.hpp"
#include "scene.hpp"

namespace playground {

using SearchEvent = gridwend::SearchEvent<Cell>;

struct Results {
    std::string error;  ///< Why the library rejected the settings; empty if it did not.
    gridwend::Path path;
    gridwend::Stats stats;
    double query_microseconds = 0;

    gridwend::Path index_path;
    double index_query_microseconds = 0;
    double index_update_milliseconds = 0;  ///< Of the latest build or repair.
    std::size_t index_bytes = 0;

    gridwend::Recorder search;
    std::size_t event_count = 0;  ///< How many of the search's events are shown.
    std::unordered_map<Cell, SearchEvent> latest_events;

    std::vector<Cell> waypoints;
    gridwend::DistanceField field;
    double max_field_cost = 1;
    gridwend::AnyAnglePath any_angle_path;
    std::unordered_set<Cell> visible_cells;
    const CrowdDemo* crowd = nullptr;

    const SearchEvent* find_event(Cell cell) const {
        const auto found = latest_events.find(cell);
        return found == latest_events.end() ? nullptr : &found->second;
    }

    /// The path or, part way through a search, the chain of parents from the latest node.
    std::vector<Cell> get_shown_path() const {
        if (event_count == search.events().size()) return {path.begin(), path.end()};
        std::vector<Cell> cells;
        for (const SearchEvent* event = event_count == 0 ? nullptr : &search.events()[event_count - 1];
             event != nullptr;) {
            cells.push_back(event->node);
            event = event->parent ? find_event(*event->parent) : nullptr;
        }
        return cells;
    }
};

/// The shortest time of a few calls, in microseconds, so that cold caches do not dominate it.
double measure_microseconds(const auto& call, int repetition_count = 3) {
    double best = 0;
    for (int i = 0; i < repetition_count && best < 5000; ++i) {
        const auto start_time = std::chrono::steady_clock::now();
        call();
        const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start_time;
        best = i == 0 ? elapsed.count() : std::min(best, elapsed.count());
    }
    return best;
}

class Solver {
public:
    /// Keeps a reference to `scene`.
    explicit Solver(const Scene& scene) : scene_(&scene) {}

    const Results& get_results() const { return results_; }

    /// Discards everything that depends on the map, which has been replaced.
    void reset_map() { solved_settings_.reset(); }

    void advance_time(float seconds) {
        if (crowd_) crowd_->advance_time(seconds, scene_->settings.goal);
    }

    /// Runs the queries again if the settings have changed, or if `is_grid_edited`.
    void update_results(bool is_grid_edited) {
        const Settings& settings = scene_->settings;
        if (!is_grid_edited && solved_settings_ == settings) return;
        if (!solved_settings_ || solved_settings_->movement != settings.movement) {
            crowd_.reset();
            index_.reset();
            hex_map_.reset();
            if (settings.movement.hex_layout) hex_map_.emplace(scene_->grid, *settings.movement.hex_layout);
        }
        if (!settings.shows_crowd || (solved_settings_ && solved_settings_->agent_count != settings.agent_count))
            crowd_.reset();
        if (!settings.uses_index) index_.reset();
        results_ = {};
        try {
            hex_map_ ? run_queries(*hex_map_) : run_queries(scene_->grid);
        } catch (const std::invalid_argument& error) {
            results_.error = error.what();
        }
        solved_settings_ = settings;
    }

private:
    void run_queries(const auto& map) {
        const Settings& settings = scene_->settings;
        const gridwend::Options options = settings.make_query_options();
        results_.query_microseconds =
            measure_microseconds([&] { finder_.find(map, settings.start, settings.goal, results_.path, options); });
        results_.stats = finder_.stats();
        if (settings.uses_index) query_index(map);
        if (settings.shows_field_of_view) {
            compute_field_of_view(map, settings.start, settings.view_radius,
                                  [&](Cell cell) { results_.visible_cells.insert(cell); });
        }
        if (settings.shows_search) record_search(map);
        if (settings.shows_smoothing) results_.waypoints = smooth(map, results_.path, settings.make_disc_options());
        if (settings.shows_crowd) results_.crowd = crowd_ ? &*crowd_ : &crowd_.emplace(map, *scene_);
        if (settings.shows_field) build_field(map);

        if (settings.shows_any_angle && !settings.is_hex()) find_any_angle_path();
    }

    /// The index persists, so painting the map repairs it instead of rebuilding it.
    void query_index(const auto& map) {
        const Settings& settings = scene_->settings;
        const bool needs_update = !index_ || !index_->is_up_to_date();
        gridwend::SearchIndex& index = index_ ? *index_ : index_.emplace(map, settings.make_unit_options());
        if (needs_update) index_update_microseconds_ = measure_microseconds([&] { index.apply_edits(); }, 1);
        results_.index_query_microseconds =
            measure_microseconds([&] { finder_.find(index, settings.start, settings.goal, results_.index_path); });
        results_.index_update_milliseconds = index_update_microseconds_ / 1000;
        results_.index_bytes = index.bytes_used();
    }

    void find_any_angle_path() {
        const Settings& settings = scene_->settings;
        const double inset = settings.movement.unit_size / 2.0;
        finder_.find_any_angle_path(scene_->grid, {settings.start.x + inset, settings.start.y + inset},
                                    {settings.goal.x + inset, settings.goal.y + inset}, results_.any_angle_path,
                                    settings.make_disc_options());
    }

    void record_search(const auto& map) {
        const Settings& settings = scene_->settings;
        finder_.trace(map, settings.start, settings.goal, results_.path, results_.search,
                      settings.make_query_options());
        const gridwend::ListView<SearchEvent> events = results_.search.events();
        results_.event_count = std::min(settings.event_limit, events.size());
        for (std::size_t i = 0; i < results_.event_count; ++i)
            results_.latest_events.insert_or_assign(events[i].node, events[i]);
    }

    void build_field(const auto& map) {
        gridwend::DistanceField& field = results_.field;
        field.build(map, scene_->settings.goal, scene_->settings.make_unit_options());
        for (const Cell cell : field.cells())
            results_.max_field_cost = std::max(results_.max_field_cost, field.cost(cell));
    }

    const Scene* scene_;
    std::optional<Settings> solved_settings_;
    std::optional<gridwend::HexMap> hex_map_;
    std::optional<CrowdDemo> crowd_;
    std::optional<gridwend::SearchIndex> index_;
    double index_update_microseconds_ = 0;
    gridwend::Pathfinder finder_;
    Results results_;
};

}  // namespace playground
