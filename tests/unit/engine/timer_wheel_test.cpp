#include "engine/timer_wheel.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>
#include <utility>

namespace mpr {
namespace {

TEST(TimerWheel, GivesItemsInOrderOfTime) {
  TimerWheel<char> wheel;
  EXPECT_EQ(wheel.next_time(), unbounded);
  wheel.push(3600, 'd');
  wheel.push(2e-6, 'b');
  wheel.push(1e-6, 'a');
  EXPECT_EQ(wheel.pop(1e-6).item, 'a');
  wheel.push(2.001e-6, 'c');
  for (const auto& [due, item] : {std::pair(2e-6, 'b'), {2.001e-6, 'c'}, {3600.0, 'd'}}) {
    EXPECT_EQ(wheel.next_time(), due);
    EXPECT_EQ(wheel.pop(due).item, item);
  }
  EXPECT_EQ(wheel.next_time(), unbounded);
}

class TimerWheelProperty : public testing::TestWithParam<unsigned> {};

/// The delays change their scale now and then, from picoseconds to days, so that the tick must adapt both ways.
TEST_P(TimerWheelProperty, AgreesWithASortedSet) {
  std::mt19937 random(GetParam());
  TimerWheel<int> wheel;
  std::set<std::pair<Seconds, int>> expected;
  Seconds now = 0;
  Seconds scale = 1;
  std::size_t population = 1;
  for (int item = 0; item < 20000 || !expected.empty();) {
    if (item < 20000 && expected.size() < population) {
      if (item % 4000 == 0) {
        scale = std::pow(10, static_cast<int>(random() % 15) - 12);
        population = 1 + random() % 600;
      }
      // Odd seeds draw from a few delays, so that times often tie.
      const Seconds due = now + scale * static_cast<double>(random() % (GetParam() % 2 == 1 ? 4 : 1000));
      wheel.push(due, item);
      expected.emplace(due, item++);
      continue;
    }
    now = expected.begin()->first;
    ASSERT_EQ(wheel.next_time(), now);
    if (random() % 200 == 0) {
      const Seconds limit = now + scale * static_cast<double>(random() % 1200);
      std::multiset<int> visited;
      wheel.visit_before(limit, [&](int each) { visited.insert(each); });
      std::multiset<int> early;
      for (auto each = expected.begin(); each != expected.lower_bound({limit, 0}); ++each) early.insert(each->second);
      ASSERT_EQ(visited, early);
    }
    const auto timer = wheel.pop(now);
    ASSERT_EQ(timer.due, now);
    ASSERT_EQ(expected.erase({timer.due, timer.item}), 1U);
  }
  EXPECT_EQ(wheel.next_time(), unbounded);
}

INSTANTIATE_TEST_SUITE_P(Seeds, TimerWheelProperty, testing::Range(0U, 12U));

}  // namespace
}  // namespace mpr
