#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/critical_path.h"
#include "analysis/history.h"
#include "analysis/rank_groups.h"

namespace mpr {

/// A part of one row, from the end of the slice before it.
struct Slice {
  Seconds end = 0;
  /// Percentages of computing, waiting and transferring. The rest is ranks that have finished.
  std::array<std::uint8_t, 3> shares = {};
  OperationId operation = none<OperationId>;  ///< None in a row of averages.
  RegionId region = RegionId::outside;
};

/// A picture of the run whose size has a bound, however long the run and however many its ranks.
/// A row is exact if it is one rank with few enough spans; any other holds averages over equal steps of time.
struct RunTimeline {
  RankGroups groups;
  std::vector<std::vector<Slice>> rows;
  std::vector<PathLeg> path;  ///< Where legs are too many, each stands for those around it.
};

struct TimelineLimits {
  Rank rows = 128;
  std::size_t slices = 200'000;  ///< Of all rows together.
  std::size_t legs = 20'000;
};

RunTimeline draw_timeline(const History& history, const CriticalPath& path, const TimelineLimits& limits = {});

}  // namespace mpr
