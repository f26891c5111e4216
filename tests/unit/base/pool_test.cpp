#include "base/pool.h"

#include <gtest/gtest.h>

namespace mpr {
namespace {

enum class RecordId : std::uint32_t {};

TEST(Pool, GivesOutTheIdReleasedLast) {
  Pool<RecordId, int> pool;
  const RecordId first = pool.add(1);
  const RecordId second = pool.add(2);
  pool.release(first);
  pool.release(second);
  EXPECT_EQ(pool.take(), second);
  EXPECT_EQ(pool.in_use(), 1);
}

TEST(Pool, StartsFromTheFrontOnceABurstIsAllBack) {
  constexpr std::uint32_t count = 10'000;
  Pool<RecordId, int> pool;
  for (std::uint32_t index = 0; index < count; ++index) pool.add(7);
  for (std::uint32_t index = 0; index + 1 < count; ++index) pool.release(RecordId{index});
  EXPECT_EQ(pool.in_use(), 1);
  pool.release(RecordId{count - 1});
  EXPECT_EQ(pool.take(), RecordId{0});
  EXPECT_EQ(pool[pool.take()], 7);
  EXPECT_EQ(pool.in_use(), 2);
  EXPECT_EQ(pool.extent(), count);
}

}  // namespace
}  // namespace mpr
