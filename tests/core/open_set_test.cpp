// The open set and its overflow heap, against a sorted multiset.
#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include <gridwend/core/open_set.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend::detail;
using support::Random;

namespace {

std::vector<NodeIndex> pop_all(OpenSet& open_set) {
    std::vector<NodeIndex> indices;
    for (NodeIndex index = open_set.pop(); index != no_node; index = open_set.pop()) indices.push_back(index);
    return indices;
}

}  // namespace

TEST_CASE("the open set pops each node once, within one bucket width of the minimum F") {
    OpenSet open_set(nullptr);
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const auto bucket_width = random.pick<Cost>({0, 1, 7, 64, 1000});
        // The largest increments exceed the ring, and go to the overflow heap.
        const int max_increment = random.pick({3, 500, 70'000, 5'000'000});
        open_set.reset(bucket_width);
        std::vector<Cost> f_values;
        std::set<std::pair<Cost, NodeIndex>> expected;
        Cost last_f = 0;
        // An odd seed leaves nodes behind, which the next `reset` must discard.
        for (int step = 0; step < 600 || (seed % 2 == 0 && !expected.empty()); ++step) {
            if (step < 600 && (expected.empty() || random.next_bool(0.55))) {
                const auto index = static_cast<NodeIndex>(f_values.size());
                f_values.push_back(last_f + static_cast<Cost>(random.next_int(max_increment)));
                expected.emplace(f_values.back(), index);
                open_set.push(f_values.back(), index);
                continue;
            }
            const NodeIndex index = open_set.pop();
            last_f = f_values.at(index);
            REQUIRE(last_f - expected.begin()->first < std::max<Cost>(bucket_width, 1));
            REQUIRE(open_set.get_current_f() <= expected.begin()->first);
            REQUIRE(expected.erase({last_f, index}) == 1);
        }
        if (expected.empty()) REQUIRE(open_set.pop() == no_node);
    }
}

TEST_CASE("the open set breaks ties by insertion order") {
    OpenSet open_set(nullptr);
    const auto pop_ties = [&](Cost bucket_width, TieBreak tie_break) {
        open_set.reset(bucket_width, tie_break);
        for (NodeIndex index = 0; index < 5; ++index) open_set.push(index == 2 ? 10 : 50, index);
        return pop_all(open_set);
    };
    CHECK(pop_ties(4, TieBreak::newest_first) == std::vector<NodeIndex>{2, 4, 3, 1, 0});
    CHECK(pop_ties(0, TieBreak::newest_first) == std::vector<NodeIndex>{2, 4, 3, 1, 0});
    CHECK(pop_ties(0, TieBreak::oldest_first) == std::vector<NodeIndex>{2, 0, 1, 3, 4});
}

TEST_CASE("the open set pops an F below the current one next") {
    OpenSet open_set(nullptr);
    open_set.reset(GENERATE(Cost{0}, Cost{4}));
    open_set.push(100, 0);
    open_set.push(200, 1);
    REQUIRE(open_set.pop() == 0);
    open_set.push(10, 2);
    CHECK(pop_all(open_set) == std::vector<NodeIndex>{2, 1});
}

TEST_CASE("unpop restores the node that was popped last") {
    OpenSet open_set(nullptr);
    open_set.reset(GENERATE(Cost{0}, Cost{4}));
    open_set.push(1'000'000, 0);
    open_set.push(2'000'000, 1);
    open_set.unpop(open_set.pop());
    CHECK(pop_all(open_set) == std::vector<NodeIndex>{0, 1});
}

TEST_CASE("an upper bound keeps every lower F, and drops the buckets above it") {
    OpenSet open_set(nullptr);
    open_set.reset(GENERATE(Cost{0}, Cost{4}));
    const Cost bound = GENERATE(Cost{41}, Cost{1'000'001});
    open_set.push(bound + 4, 0);
    open_set.push(bound - 1, 1);
    open_set.push(5, 2);
    open_set.set_upper_bound(bound);
    CHECK(pop_all(open_set) == std::vector<NodeIndex>{2, 1});
}
