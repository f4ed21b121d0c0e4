// Builds the first BakeMethod that suits a map and fits the budget.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

#include "bake_methods.hpp"
#include "local_query_threshold.hpp"

namespace gridwend::detail {

/// Hub labels exist only for a square grid.
template <MapView View>
using MethodVariant = std::conditional_t<
    View::Topology::is_square,
    std::variant<LiveMethod, CellLabelsMethod<DefaultMovementModel>, CornerLabelsMethod<DefaultMovementModel>,
                 HierarchyMethod<std::uint32_t>, HierarchyMethod<std::uint64_t>, LandmarksMethod<overlay::Overlay<>>>,
    std::variant<LiveMethod, HierarchyMethod<std::uint32_t>, HierarchyMethod<std::uint64_t>,
                 LandmarksMethod<overlay::Overlay<>>>>;

/// Each method first predicts whether it will fit, and under `automatic` whether it will beat the live search, so that
/// a bake spends little time on the methods that it rejects.
template <MapView View, WorkMeasure Measure>
class MethodSelector {
public:
    /// `view` and `profile` are those of a MapSnapshot. `result` holds a LiveMethod until an index replaces it.
    MethodSelector(const View& view, const MovementProfile& profile, Measure& measure, BuildBudget& budget,
                   MethodVariant<View>& result, std::pmr::memory_resource* memory)
        : view_(view),
          profile_(profile),
          topology_(view.make_topology(profile)),
          measure_(measure),
          budget_(budget),
          result_(result),
          memory_(memory) {
        for (int floor = 0; floor < view.get_floor_count(); ++floor) {
            const GridStorage& storage = get_storage(*view.get_floor_view(floor).grid);
            node_count_ += storage.get_layout().get_cell_count() - storage.get_histogram().cell_counts[wall];
        }
    }

    void run(BakeMethod first_method) {
        is_automatic_ = first_method == BakeMethod::automatic;
        const auto may_try = [&](BakeMethod method) {
            return first_method <= method && node_count_ != 0 && !budget_.is_cancelled();
        };
        if constexpr (View::Topology::is_square) {
            if (may_try(BakeMethod::corner_labels) && try_labels(first_method)) return;
        }
        if (may_try(BakeMethod::hierarchy) && try_hierarchy()) return;
        if (may_try(BakeMethod::landmarks) && try_landmarks()) return;
        std::get_if<LiveMethod>(&result_)->connectivity.synchronize();
    }

private:
    /// The work of a live query above which each index is faster: a fixed part, and a part for each cell of distance.
    static constexpr std::uint64_t hierarchy_query_work[2] = {2'000, 10};
    static constexpr std::uint64_t landmarks_query_work[2] = {20'000, 600};

    bool is_beneficial(const std::uint64_t (&query_work)[2]) {
        return !is_automatic_ || is_live_search_slower(view_, measure_, query_work[0], query_work[1]);
    }

    bool try_labels(BakeMethod first_method) {
        using Model = Deferred<DefaultMovementModel, View>;
        const MovementModel& model = topology_.get_model();
        const bool has_diagonals = profile_.moves != Moves::four;
        if (!model.get_storage().is_uniform() || model.get_min_cost() == 0 ||
            (has_diagonals && !allows_canonical_pruning(model)))
            return false;
        CornerLabelsMethod<Model> corner{
            {{model.get_storage(), profile_.moves}, model.get_free_space_metric(), memory_}};
        budget_.begin_stage(stage_work_limit, 0.3);
        if (!corner.labels.build(budget_)) return false;
        if (first_method != BakeMethod::corner_labels) {
            CellLabels<Model> cell_labels(corner.labels, memory_);
            const auto estimate = cell_labels.estimate_size(corner.labels);
            corner.query_work = 2 * estimate.merge_work;
            budget_.consume_bytes(corner.bytes_used());
            budget_.begin_stage(2 * stage_work_limit, 1);
            if (cell_labels.build(corner.labels, estimate, budget_)) {
                corner.labels.release_labels();
                result_.template emplace<CellLabelsMethod<Model>>(std::move(corner), std::move(cell_labels));
                return true;
            }
        }
        result_.template emplace<CornerLabelsMethod<Model>>(std::move(corner));
        return true;
    }

    bool try_hierarchy() {
        const contraction::GraphSummary summary =
            contraction::summarize_graph(view_, topology_, 2 * stage_work_limit, budget_.get_remaining_bytes());
        if (summary.estimated_work > 2 * stage_work_limit || summary.estimated_bytes > budget_.get_remaining_bytes() ||
            summary.min_cost == 0 || !is_beneficial(hierarchy_query_work))
            return false;
        // A path across a square map has about this many edges. An underestimate costs one abandoned build.
        const std::uint64_t edge_count = floor_sqrt(summary.node_count);
        const Cost mean_weight =
            (summary.min_cost / 2 + summary.max_cost / 2) / max_value<Cost>(summary.cost_divisor, 1);
        bool has_overflow = mean_weight > contraction::max_weight<std::uint32_t> / edge_count;
        if (!has_overflow && try_hierarchy<std::uint32_t>(summary, has_overflow)) return true;
        const bool fits_wide_weights =
            summary.estimated_bytes + summary.estimated_bytes / 2 <= budget_.get_remaining_bytes();
        return has_overflow && fits_wide_weights && try_hierarchy<std::uint64_t>(summary, has_overflow);
    }

    template <contraction::EdgeWeight Weight>
    bool try_hierarchy(const contraction::GraphSummary& summary, bool& has_overflow) {
        contraction::ContractionHierarchy<Weight> hierarchy(memory_);
        budget_.begin_stage(2 * stage_work_limit, 0.7);
        const bool is_built = hierarchy.build(view_, topology_, summary, budget_);
        has_overflow = hierarchy.has_overflow();
        if (is_built) result_.template emplace<HierarchyMethod<Weight>>(std::move(hierarchy));
        return is_built;
    }

    bool try_landmarks() {
        using Method = LandmarksMethod<Deferred<overlay::Overlay<>, View>>;
        if (!is_beneficial(landmarks_query_work)) return false;
        const bool is_symmetric =
            !View::Topology::is_layered && get_storage(*view_.get_floor_view(0).grid).is_uniform();
        budget_.begin_stage(2 * stage_work_limit, 1);
        Method landmarks(is_symmetric, memory_);
        const bool is_built = landmarks.build({view_, profile_}, node_count_, budget_, memory_);
        if (is_built) result_.template emplace<Method>(std::move(landmarks));
        return is_built;
    }

    View view_;
    MovementProfile profile_;
    typename View::Topology topology_;
    Measure& measure_;
    BuildBudget& budget_;
    MethodVariant<View>& result_;
    std::pmr::memory_resource* memory_;
    std::uint64_t node_count_ = 0;
    bool is_automatic_ = false;
};

}  // namespace gridwend::detail
