#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "base/types.h"

namespace mpr {

/// Consecutive ranks in at most so many groups, for what cannot be shown rank by rank.
/// A group's size is a power of two, so that a coarser grouping is made of whole groups of a finer one.
class RankGroups {
 public:
  RankGroups() = default;
  RankGroups(Rank ranks, Rank most_groups)
      : ranks_(ranks), shift_(std::bit_width(static_cast<unsigned>(std::max(ranks - 1, 0) / most_groups))) {}

  std::size_t count() const { return ranks_ == 0 ? 0 : of(ranks_ - 1) + 1; }
  /// Of every group but the last, which may be smaller.
  Rank size() const { return 1 << shift_; }

  std::size_t of(Rank rank) const { return static_cast<std::size_t>(rank >> shift_); }
  Rank first(std::size_t group) const { return static_cast<Rank>(group) << shift_; }
  Rank last(std::size_t group) const { return std::min(first(group + 1), ranks_) - 1; }

 private:
  Rank ranks_ = 0;
  unsigned shift_ = 0;
};

}  // namespace mpr
