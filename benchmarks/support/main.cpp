// Runs the benchmarks: gridwend_benchmarks [<directory of Moving AI maps>] [Google Benchmark's flags]
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string_view>

#include <gridwend/io/file.hpp>
#include <gridwend/io/moving_ai.hpp>

#include "scene.hpp"
#include "textbook.hpp"

namespace {
using namespace bench;
namespace fs = std::filesystem;

template <class T>
T unwrap(gridwend::ReadResult<T> result, const fs::path& file) {
    if (!result) throw std::runtime_error(file.string() + ": " + to_string(result.error()));
    return std::move(result).value();
}

gridwend::Grid read_map(const fs::path& file) {
    return unwrap(gridwend::read_moving_ai_map(unwrap(gridwend::read_file(file), file)), file);
}

/// Takes about 100 queries, evenly, from the scenario beside the map; random ones where there is none.
Scene read_scene(const fs::path& file) {
    Scene scene = {read_map(file), {}};
    const fs::path scenario = file.string() + ".scen";
    if (fs::exists(scenario)) {
        const std::string text = unwrap(gridwend::read_file(scenario), scenario);
        const auto all = unwrap(gridwend::read_moving_ai_scenario(text), scenario);
        const PlainMap map(scene.grid);
        std::vector<int> labels;
        flood_fill(map, labels);
        const auto get_label = [&](gridwend::Cell cell) { return map.at(cell) == 0 ? 0 : labels[map.to_index(cell)]; };
        for (std::size_t i = 0; i < all.size(); i += 1 + all.size() / 100) {
            if (get_label(all[i].start) != 0 && get_label(all[i].start) == get_label(all[i].goal))
                scene.queries.push_back({all[i].start, all[i].goal});
        }
    }
    if (scene.queries.empty()) scene.queries = make_connected_queries(scene.grid, 100);
    return scene;
}

std::vector<SceneSource> list_maps(const fs::path& directory) {
    std::vector<SceneSource> maps;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
        const fs::path& file = entry.path();
        if (file.extension() != ".map") continue;
        const gridwend::Grid grid = read_map(file);
        maps.push_back({file.stem().string(), grid.width() * grid.height(), [=] { return read_scene(file); }});
    }
    if (maps.empty()) throw std::runtime_error("no .map files in " + directory.string());
    std::sort(maps.begin(), maps.end(), [](const SceneSource& a, const SceneSource& b) { return a.name < b.name; });
    return maps;
}

// Google Benchmark deprecates its CSV reporter, but still offers the format on the command line.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/// Reports all runs in one batch. The CSV reporter takes its columns from the first batch, and aborts on a counter that
/// only a later one has.
class BufferedCsvReporter : public benchmark::CSVReporter {
public:
    void ReportRuns(const std::vector<Run>& runs) override { runs_.insert(runs_.end(), runs.begin(), runs.end()); }
    void Finalize() override { CSVReporter::ReportRuns(runs_); }

private:
    std::vector<Run> runs_;
};

int run_benchmarks(std::vector<char*> arguments) {
    const auto has_argument = [&](std::string_view prefix) {
        return std::ranges::any_of(arguments, [&](std::string_view argument) { return argument.starts_with(prefix); });
    };
    const bool is_display_csv = has_argument("--benchmark_format=csv");
    const bool is_file_csv = has_argument("--benchmark_out_format=csv") && has_argument("--benchmark_out=");
    std::string default_min_time = "--benchmark_min_time=0.1s";  // A later flag overrides it.
    arguments.insert(arguments.begin() + 1, default_min_time.data());
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return EXIT_FAILURE;
    BufferedCsvReporter display_reporter;
    BufferedCsvReporter file_reporter;
    const std::size_t run_count = benchmark::RunSpecifiedBenchmarks(is_display_csv ? &display_reporter : nullptr,
                                                                    is_file_csv ? &file_reporter : nullptr);
    return run_count == 0 || has_failed_expectation() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<char*> arguments(argv, argv + argc);
    std::vector<SceneSource> directory_maps;
    const auto directory =
        std::find_if(arguments.begin() + 1, arguments.end(), [](const char* argument) { return argument[0] != '-'; });
    if (directory != arguments.end()) {
        directory_maps = list_maps(*directory);
        arguments.erase(directory);
    }
    add_registered_benchmarks(directory_maps);
    return run_benchmarks(arguments);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
