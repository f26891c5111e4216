#include "engine/share_matrix.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

namespace mpr::share {
namespace {

/// Resources of capacity 10, and a matrix for them.
struct Rig {
  explicit Rig(bool wide_lanes = has_wide_lanes()) : matrix(wide_lanes) {
    for (Resource& resource : resources) {
      resource.capacity = 10;
      matrix.add_resource();
    }
  }

  /// Over two resources.
  bool add(std::uint32_t first, std::uint32_t second, double work, double penalty = 1) {
    static constexpr std::array weights = {1.0, 0.05};
    const std::array hops = {Hop{ResourceId{first}}, Hop{ResourceId{second}}};
    const Flow flow{.cap = 10 * penalty, .scale = 1 / penalty, .weights = weights.data(), .work = work * penalty};
    return matrix.add(FlowId{flows++}, flow, hops, resources.data(), now) != none<ShareMatrix::Row>;
  }
  /// Returns how many end.
  int end_first() {
    now = matrix.settle(now);
    int count = 0;
    matrix.end_before(now + 1e-12, [&](FlowId /*flow*/, Seconds /*due*/) { ++count; });
    return count;
  }

  ShareMatrix matrix;
  std::array<Resource, 100> resources{};
  std::uint32_t flows = 0;
  Seconds now = 0;
};

TEST(ShareMatrix, RefusesAFlowBeyondItsRows) {
  Rig rig;
  for (std::size_t row = 0; row < ShareMatrix::height; ++row) ASSERT_TRUE(rig.add(0, 1, 1));
  EXPECT_FALSE(rig.add(0, 1, 1));
}

TEST(ShareMatrix, GivesTheColumnsOfIdleResourcesToOthers) {
  Rig rig;
  for (std::uint32_t column = 0; column < ShareMatrix::width; column += 2)
    ASSERT_TRUE(rig.add(column, column + 1, column == 6 ? 10 : 50));
  EXPECT_EQ(rig.end_first(), 1);
  EXPECT_TRUE(rig.add(90, 91, 10));
  EXPECT_DOUBLE_EQ(rig.matrix.settle(rig.now), 2);
  EXPECT_FALSE(rig.add(6, 0, 10));
}

TEST(ShareMatrix, IsDrainedWithTheWorkThatIsLeft) {
  Rig rig;
  rig.add(0, 1, 50);
  rig.add(0, 1, 30);
  rig.matrix.settle(0);
  std::vector<double> left;
  rig.matrix.drain(2, [&](FlowId /*flow*/, double work) { left.push_back(work); });
  EXPECT_EQ(left, (std::vector<double>{40, 20}));
  EXPECT_TRUE(rig.matrix.empty());
}

TEST(ShareMatrix, GivesTheSameBitsWithLanesOfEitherSize) {
  if (!has_wide_lanes()) GTEST_SKIP() << "this processor has one size only";
  const auto ends_with = [](bool wide_lanes) {
    Rig rig(wide_lanes);
    std::mt19937 random(1);
    std::vector<Seconds> ends;
    for (int running = 0; ends.size() < 300; ends.push_back(rig.now)) {
      for (; running < 40; ++running) {
        const auto first = static_cast<std::uint32_t>(random() % 15);
        const auto second = static_cast<std::uint32_t>(15 + random() % 15);
        const auto work = static_cast<double>(1 + random() % 1000);
        EXPECT_TRUE(rig.add(first, second, work, static_cast<double>(1 + random() % 3)));
      }
      running -= rig.end_first();
    }
    return ends;
  };
  EXPECT_EQ(ends_with(false), ends_with(true));
}

}  // namespace
}  // namespace mpr::share
