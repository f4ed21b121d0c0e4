// The three node stores and the hash table under them, against standard containers.
#include <cstdint>
#include <map>

#include <gridwend/core/dense_node_store.hpp>
#include <gridwend/core/hashed_node_store.hpp>
#include <gridwend/core/key_index.hpp>
#include <gridwend/core/tiled_node_store.hpp>

#include "support/catch.hpp"
#include "support/maps.hpp"

using namespace gridwend::detail;
using gridwend::Cell;
using support::Random;

namespace {

constexpr int map_width = 50;
constexpr int map_height = 37;

struct ExpectedRecord {
    NodeIndex index;
    Cost g = infinite_cost;
    NodeIndex parent = no_node;
    bool is_closed = false;
};

Cell get_cell(int id) { return {id % map_width, id / map_width}; }

/// Opens, reopens and closes random nodes of a cleared store. `get_node` maps an integer id to a node.
template <NodeStore Store, class GetNode>
void check_random_operations(Store& store, Random& random, const GetNode& get_node) {
    std::map<int, ExpectedRecord> records;
    NodeIndex previous_index = no_node;
    for (int step = random.next_int(1500); step > 0; --step) {
        const int id = random.next_int(map_width * map_height);
        const NodeIndex index = store.add(get_node(id));
        ExpectedRecord& record = records.try_emplace(id, index).first->second;
        REQUIRE((index == record.index && store.get_g(index) == record.g));
        if (record.g != infinite_cost && random.next_bool(0.5)) {
            store.close(index);
            record.is_closed = true;
        } else {
            record = {index, static_cast<Cost>(step), random.next_bool(0.1) ? no_node : previous_index, false};
            store.open(index, record.g, ParentLink{record.parent});
            previous_index = index;
        }
    }
    for (const auto& [id, record] : records) {
        REQUIRE((store.get_node(record.index) == get_node(id) && store.get_g(record.index) == record.g));
        REQUIRE((store.get_parent(record.index) == record.parent && store.is_closed(record.index) == record.is_closed));
    }
}

}  // namespace

TEST_CASE("each node store keeps G, parent and closed flag until it is cleared") {
    DenseNodeStore dense(nullptr);
    HashedNodeStore<Cell> hashed(nullptr);
    TiledNodeStore tiled(nullptr);
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        dense.clear(map_width * map_height);
        check_random_operations(dense, random, [](int id) { return static_cast<std::uint32_t>(id); });
        hashed.clear();
        check_random_operations(hashed, random, get_cell);
        tiled.clear(map_width, map_height);
        check_random_operations(tiled, random, get_cell);
    }
}

TEST_CASE("the tiled store's neighbour offsets and parent links cross tile borders") {
    TiledNodeStore store(nullptr);
    store.clear(map_width, map_height);
    for (int id = 0; id < map_width * map_height; ++id) {
        const Cell cell = get_cell(id);
        const NodeIndex index = store.add(cell);
        store.open(index, 1, ParentLink{});
        for (unsigned direction = 0; direction < 8; ++direction) {
            const Cell neighbour{cell.x + direction_x[direction], cell.y + direction_y[direction]};
            if (neighbour.x < 0 || neighbour.y < 0 || neighbour.x >= map_width || neighbour.y >= map_height) continue;
            const NodeIndex neighbour_index = index + store.get_neighbour_offsets(index)[direction];
            store.open(neighbour_index, 2, TiledNodeStore::AdjacentParent{direction});
            REQUIRE((store.get_node(neighbour_index) == neighbour && store.find(neighbour) == neighbour_index));
            REQUIRE(store.get_parent(neighbour_index) == index);
        }
    }
}

TEST_CASE("a key index stays correct when its stored indices wrap") {
    KeyIndex<int, int, 100> index(nullptr);
    Random random(1);
    for (int round = 0; round < 400; ++round) {
        index.clear();
        const int first = random.next_int(50);
        const int count = random.next_int(round % 7 == 0 ? 200 : 20);
        for (int i = 0; i < 2 * count; ++i) REQUIRE(index.add(first + i / 2, i) == static_cast<std::uint32_t>(i / 2));
        for (int key = 0; key < 250; ++key) {
            const bool is_present = key >= first && key < first + count;
            REQUIRE(index.find(key) == (is_present ? static_cast<std::uint32_t>(key - first) : index.absent));
        }
    }
}
