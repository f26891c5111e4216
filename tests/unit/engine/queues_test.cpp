#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>
#include <vector>

#include "engine/bulk_queue.h"
#include "engine/tournament_tree.h"

namespace mpr {
namespace {

enum class ItemId : std::uint32_t {};

TEST(BulkQueue, GivesKeysInOrderThroughBurstsOfAnySize) {
  std::mt19937 random(1);
  BulkQueue<ItemId> queue;
  std::vector<double> keys;
  std::multiset<double> waiting;
  for (const int burst : {10, 9000, 100, 7000, 3}) {
    for (int count = 0; count < burst; ++count) {
      keys.push_back(static_cast<double>(random() % 5000));
      queue.push(keys.back(), static_cast<ItemId>(keys.size() - 1));
      waiting.insert(keys.back());
    }
    std::ptrdiff_t early = 0;
    queue.visit_below(3000, [&](ItemId id) { early += keys[index_of(id)] < 3000 ? 1 : -1; });
    EXPECT_EQ(early, std::distance(waiting.begin(), waiting.lower_bound(3000)));
    for (std::size_t left = burst == 3 ? 0 : waiting.size() / 2; waiting.size() > left;
         waiting.erase(waiting.begin())) {
      ASSERT_EQ(queue.top_key(), *waiting.begin());
      ASSERT_EQ(keys[index_of(queue.pop())], *waiting.begin());
    }
  }
  EXPECT_TRUE(queue.empty());
}

TEST(TournamentTree, FindsTheEarlyOnesWhileItGrows) {
  std::mt19937 random(1);
  TournamentTree<ItemId> tree;
  std::map<ItemId, Seconds> times;
  EXPECT_TRUE(tree.before(1).empty());
  for (std::uint32_t step = 1; step < 700; ++step) {
    const auto id = static_cast<ItemId>(random() % (step < 690 ? step : 40'000));
    ASSERT_EQ(tree.time_of(id), times.contains(id) ? times[id] : unbounded);
    tree.set(id, times[id] = step % 5 == 0 ? unbounded : static_cast<Seconds>(random() % 10'000));
    const Seconds limit = tree.earliest() + (step % 2 == 0 ? 0.5 : 500);
    std::vector<ItemId> early;
    Seconds earliest = unbounded;
    for (const auto& [other, time] : times) {
      if (time < limit) early.push_back(other);
      earliest = std::min(earliest, time);
    }
    ASSERT_EQ(tree.earliest(), earliest);
    const std::span<const ItemId> found = tree.before(limit);
    ASSERT_EQ(std::vector(found.begin(), found.end()), early);
  }
}

}  // namespace
}  // namespace mpr
