// The pathfinding time per frame of the colony game, with a SearchIndex and with plain Grid queries.
#include <algorithm>
#include <ctime>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../examples/common/colony.hpp"
#include "support/harness.hpp"

namespace bench {
using namespace gridwend;

namespace {
using colony::Colony;
using colony::Task;

constexpr int colony_warm_up_frame_count = 500;
constexpr int colony_frame_count = 3000;

/// Which units have a SearchIndex.
enum class IndexedUnits { none, colonists, all };

/// Microseconds, and the number of queries.
struct ColonyTimes {
    double repair = 0;
    double by_task[3] = {};
    double query_count = 0;

    double get_total() const { return repair + by_task[0] + by_task[1] + by_task[2]; }
};

/// Processor time, because on a busy machine preemption would decide the 99th percentile of the wall time.
double measure_microseconds(const auto& function) {
    const std::clock_t start_time = std::clock();
    function();
    return static_cast<double>(std::clock() - start_time) * 1e6 / CLOCKS_PER_SEC;
}

/// Times each call. Engines break ties differently, so the first game records its paths and later games follow those:
/// all of them then make the same edits and queries.
class TimedPlanner {
public:
    TimedPlanner(const Colony& game, IndexedUnits units, std::vector<Path>& recorded_paths)
        : game_(game), recorded_paths_(recorded_paths) {
        if (units != IndexedUnits::none) indexes_[0].emplace(game.grid, game.colonist_options);
        if (units == IndexedUnits::all) indexes_[1].emplace(game.grid, game.animal_options);
    }

    void apply_edits() {
        for (std::optional<SearchIndex>& index : indexes_) {
            if (index) times.repair += measure_microseconds([&] { index->apply_edits(); });
        }
    }

    void find_nearest(Task task, Cell start, ListView<Cell> goals, Path& path) {
        const std::optional<SearchIndex>& index = indexes_[task == Task::wander ? 1 : 0];
        ++times.query_count;
        times.by_task[std::to_underlying(task)] += measure_microseconds([&] {
            if (index) return finder_.find_nearest(*index, start, goals, result_);
            return finder_.find_nearest(game_.grid, start, goals, result_, game_.get_options(task));
        });
        if (query_index_ == recorded_paths_.size()) recorded_paths_.push_back(result_);
        path = recorded_paths_[query_index_++];
        if (path.cost() != result_.cost()) has_cost_mismatch = true;
    }

    ColonyTimes times;
    bool has_cost_mismatch = false;

private:
    const Colony& game_;
    std::vector<Path>& recorded_paths_;
    std::size_t query_index_ = 0;
    std::optional<SearchIndex> indexes_[2];
    Pathfinder finder_;
    Path result_;
};

/// A game that has been warmed up, and the pathfinding time of each frame since.
class TimedGame {
public:
    TimedGame(IndexedUnits units, int edits_per_frame, std::vector<Path>& recorded_paths)
        : planner_(game_, units, recorded_paths), edits_per_frame_(edits_per_frame) {
        build_time_ = measure_microseconds([&] { planner_.apply_edits(); });
        run_frames(colony_warm_up_frame_count);
        planner_.times = {};
        frame_times_.clear();
    }

    void run_frames(int frame_count) {
        for (int frame = 0; frame < frame_count; ++frame) {
            const double previous_total = planner_.times.get_total();
            game_.run_frame(planner_, edits_per_frame_);
            frame_times_.push_back(planner_.times.get_total() - previous_total);
        }
    }

    /// Sets the counters "<name>_*_us", which are per frame.
    void write_counters(State& state, const std::string& name) {
        expect(state, !planner_.has_cost_mismatch, "the index and the grid give different costs");
        std::ranges::sort(frame_times_);
        const ColonyTimes& times = planner_.times;
        state.counters["queries_per_frame"] = times.query_count / colony_frame_count;
        state.counters[name + "_mean_us"] = times.get_total() / colony_frame_count;
        state.counters[name + "_p99_us"] = frame_times_[frame_times_.size() * 99 / 100];
        state.counters[name + "_max_us"] = frame_times_.back();
        const char* const task_names[] = {"_fetch_us", "_haul_us", "_wander_us"};
        for (std::size_t i = 0; i < 3; ++i)
            state.counters[name + task_names[i]] = times.by_task[i] / colony_frame_count;
        if (times.repair == 0) return;
        state.counters[name + "_repair_us"] = times.repair / colony_frame_count;
        state.counters[name + "_build_ms"] = build_time_ / 1000;
    }

private:
    Colony game_;
    TimedPlanner planner_;
    int edits_per_frame_;
    double build_time_ = 0;
    std::vector<double> frame_times_;
};

/// One iteration plays the same game twice, in alternating batches so that noise affects both. The results are the
/// counters.
void time_colony(State& state, IndexedUnits units, int edits_per_frame) {
    constexpr int batch_frame_count = 100;
    while (state.KeepRunning()) {
        std::vector<Path> paths;
        TimedGame indexed(units, edits_per_frame, paths);
        TimedGame plain(IndexedUnits::none, edits_per_frame, paths);
        for (int frame = 0; frame < colony_frame_count; frame += batch_frame_count) {
            indexed.run_frames(batch_frame_count);
            plain.run_frames(batch_frame_count);
        }
        indexed.write_counters(state, "index");
        plain.write_counters(state, "grid");
        state.counters["mean_speedup"] = state.counters["grid_mean_us"] / state.counters["index_mean_us"];
        state.counters["p99_speedup"] = state.counters["grid_p99_us"] / state.counters["index_p99_us"];
    }
}

void add_colony() {
    const auto add_game = [](const char* name, IndexedUnits units, int edits_per_frame) {
        benchmark::RegisterBenchmark(std::string("colony/") + name, time_colony, units, edits_per_frame)
            ->Iterations(1)
            ->Unit(benchmark::kMillisecond);
    };
    add_game("example", IndexedUnits::colonists, 2);
    add_game("no_edits", IndexedUnits::colonists, 0);
    add_game("one_edit_per_frame", IndexedUnits::colonists, 1);
    add_game("eight_edits_per_frame", IndexedUnits::colonists, 8);
    add_game("indexed_animals", IndexedUnits::all, 2);
}

const Registration colony_registration(add_colony);

}  // namespace
}  // namespace bench
