#pragma once

#include <algorithm>
#include <cstddef>

#include "base/types.h"

namespace mpr {

/// The time up to which events have been prefetched. It moves in steps that adapt so as to hold about one batch.
class Horizon {
 public:
  explicit Horizon(int batch) : batch_(batch) {}

  /// To be called before each instant, with its end. If it is time for the next batch, calls `fetch(limit)`, which
  /// returns how many events it has found before that.
  template <class Fetch>
  void cover(Seconds end, Fetch fetch) {
    if (end <= limit_ && --instants_left_ > 0) return;
    instants_left_ = batch_;
    limit_ = end + reach_;
    const auto found = static_cast<double>(std::min<std::size_t>(fetch(limit_), 16 * batch_));
    reach_ = std::clamp(reach_ * 2 * batch_ / (batch_ + found), 1e-12, 1.0);
  }

 private:
  int batch_;
  int instants_left_ = 0;  ///< Until the limit is given up, as it may stem from a quiet spell.
  Seconds limit_ = 0;
  Seconds reach_ = 1e-6;
};

}  // namespace mpr
