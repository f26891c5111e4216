#include "replay/legs.h"

#include <gtest/gtest.h>

namespace mpr {
namespace {

Leg leading_to(std::size_t next) { return {.next = next}; }
Leg last_leg() { return {.ending = MachineResult{}}; }

TEST(Legs, AreHandedOutFromTheHeadAndThenByHalves) {
  Legs legs(8);
  for (const std::size_t leg : {0, 4, 2, 6, 1, 3, 5, 7}) EXPECT_EQ(legs.pick(), leg);
  EXPECT_EQ(legs.pick(), std::nullopt);
}

TEST(Legs, GoToTheFirstThreadThatClaimsThem) {
  Legs legs(3);
  legs.pass(1);
  EXPECT_TRUE(legs.claim(1));
  EXPECT_FALSE(legs.claim(1));
  legs.finish(1, leading_to(2));
  EXPECT_FALSE(legs.claim(1));
}

TEST(Legs, CountOnlyIfTheChainLeadsToThem) {
  Legs legs(4);
  legs.finish(3, last_leg());
  legs.fail(1);
  legs.finish(0, leading_to(2));
  EXPECT_FALSE(legs.is_over());
  EXPECT_TRUE(legs.chain().empty());
  legs.finish(2, leading_to(3));
  EXPECT_TRUE(legs.is_over());
  EXPECT_EQ(legs.chain().size(), 3U);
}

TEST(Legs, HaveNoChainIfOneThatCountsHasFailed) {
  Legs legs(3);
  legs.fail(1);
  legs.finish(0, leading_to(1));
  EXPECT_TRUE(legs.is_over());
  EXPECT_EQ(legs.pick(), std::nullopt);
  EXPECT_TRUE(legs.chain().empty());
}

TEST(Legs, WaitForTheirTurnOnceOneIsGivenBack) {
  Legs legs(8);
  legs.claim(0);
  legs.claim(4);
  legs.give_back(4);
  EXPECT_EQ(legs.pick(), std::nullopt);
  legs.finish(0, leading_to(4));
  EXPECT_EQ(legs.pick(), 4U);
}

}  // namespace
}  // namespace mpr
