#include "analysis/timeline.h"

#include <gtest/gtest.h>

namespace mpr {
namespace {

using Shares = std::array<std::uint8_t, 3>;

Span computation(Rank rank, Seconds start, Seconds end) {
  return {.end = end, .caused = start, .cause = rank, .computing = 1};
}

/// Rank 0 computes until 3 and sends until 4. Rank 1 computes until 1, receives until 4, and computes until 8.
History late_sender_history() {
  return {.ranks = {{.spans = {computation(0, 0, 3), {.end = 4, .caused = 3, .cause = 0}}},
                    {.spans = {computation(1, 0, 1), {.end = 4, .caused = 3, .cause = 0}, computation(1, 4, 8)},
                     .waits = {{.end = 3}}}}};
}

RunTimeline late_sender_timeline(const TimelineLimits& limits) {
  const History history = late_sender_history();
  return draw_timeline(history, find_critical_path(history, 1, 1), limits);
}

std::vector<std::pair<Seconds, Shares>> ends_and_shares(const std::vector<Slice>& row) {
  std::vector<std::pair<Seconds, Shares>> slices;
  slices.reserve(row.size());
  for (const Slice& slice : row) slices.emplace_back(slice.end, slice.shares);
  return slices;
}

TEST(RankGroups, ArePowersOfTwoWithASmallerLast) {
  EXPECT_EQ(RankGroups(128, 128).size(), 1);
  EXPECT_EQ(RankGroups(129, 128).size(), 2);
  const RankGroups groups(10'000, 128);
  EXPECT_EQ(groups.size(), 128);
  EXPECT_EQ(groups.count(), 79U);
  EXPECT_EQ(groups.first(78), 9984);
  EXPECT_EQ(groups.last(78), 9999);
}

TEST(RankHistory, FindsTheLastWaitByADate) {
  RankHistory rank;
  for (int end = 1; end <= 20; ++end) rank.waits.push_back({.end = static_cast<Seconds>(end)});
  EXPECT_EQ(rank.last_wait_by(0.5), nullptr);
  for (const PartnerWait& wait : rank.waits) {
    EXPECT_EQ(rank.last_wait_by(wait.end), &wait);
    EXPECT_EQ(rank.last_wait_by(wait.end + 0.5), &wait);
  }
}

TEST(CriticalPath, LeavesACircleOfMessagesThatTookNoTime) {
  const History history{.ranks = {{.spans = {computation(0, 0, 1), {.end = 2, .caused = 2, .cause = 1}}},
                                  {.spans = {computation(1, 0, 1), {.end = 2, .caused = 2, .cause = 0}}}}};
  EXPECT_EQ(find_critical_path(history, 0, 1).time.total(), 2);
}

TEST(RunTimeline, IsExactWhileSlicesSuffice) {
  EXPECT_EQ(ends_and_shares(late_sender_timeline({}).rows[1]),
            (std::vector<std::pair<Seconds, Shares>>{
                {1, {100, 0, 0}}, {3, {0, 100, 0}}, {4, {0, 0, 100}}, {8, {100, 0, 0}}}));
}

TEST(RunTimeline, AveragesOverTimeWhenTheyDoNot) {
  EXPECT_EQ(ends_and_shares(late_sender_timeline({.slices = 4}).rows[1]),
            (std::vector<std::pair<Seconds, Shares>>{{4, {25, 50, 25}}, {8, {100, 0, 0}}}));
}

TEST(RunTimeline, AveragesOverRanksAndJoinsEqualSteps) {
  EXPECT_EQ(ends_and_shares(late_sender_timeline({.rows = 1, .slices = 4}).rows[0]),
            (std::vector<std::pair<Seconds, Shares>>{{2, {75, 25, 0}}, {4, {25, 25, 50}}, {8, {50, 0, 0}}}));
}

TEST(RunTimeline, LetsTheLongestLegStandForItsNeighbours) {
  const std::vector<PathLeg> path = late_sender_timeline({.legs = 2}).path;
  ASSERT_EQ(path.size(), 2U);
  EXPECT_EQ(std::tuple(path[0].start, path[0].end, path[0].rank, path[0].computing), std::tuple(0.0, 4.0, 0, true));
  EXPECT_EQ(std::tuple(path[1].start, path[1].end, path[1].rank, path[1].computing), std::tuple(4.0, 8.0, 1, true));
}

}  // namespace
}  // namespace mpr
