#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <vector>

#include "settings/settings.h"

namespace mpr {

/// The latency factor and the bandwidth factor of a message, found in one search.
class SizeFactors {
 public:
  struct Factors {
    double latency = 1;
    double bandwidth = 1;
  };

  explicit SizeFactors(const NetworkSettings& settings) {
    for (const SizeTable* table : {&settings.latency_factor, &settings.bandwidth_factor}) {
      for (const SizeTable::Row& row : table->rows) largest_sizes_.push_back(row.above);
    }
    std::ranges::sort(largest_sizes_);
    largest_sizes_.erase(std::ranges::unique(largest_sizes_).begin(), largest_sizes_.end());
    largest_sizes_.push_back(std::numeric_limits<Bytes>::max());
    for (const Bytes size : largest_sizes_)
      factors_.push_back({settings.latency_factor.at(size), settings.bandwidth_factor.at(size)});
    for (std::size_t bits = 1; bits < first_ranges_.size(); ++bits)
      first_ranges_[bits] = std::ranges::lower_bound(largest_sizes_, Bytes{1} << bits) - largest_sizes_.begin();
  }

  /// The first step takes no branch: the sizes of a real program vary too much to be predicted.
  Factors at(Bytes size) const {
    std::size_t range = first_ranges_[std::bit_width(static_cast<std::uint64_t>(size) | 1) - 1];
    range += largest_sizes_[range] < size;
    while (largest_sizes_[range] < size) [[unlikely]]
      ++range;
    return factors_[range];
  }

 private:
  std::vector<Bytes> largest_sizes_;  ///< Of each range in which both factors are constant.
  std::vector<Factors> factors_;
  std::array<std::size_t, std::numeric_limits<Bytes>::digits> first_ranges_{};  ///< By a size's highest bit.
};

}  // namespace mpr
