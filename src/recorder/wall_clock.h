#pragma once

#include <chrono>
#include <cstdint>

namespace mpr::recorder {

using Nanoseconds = std::chrono::nanoseconds;

/// The steady clock. Where the kernel takes that from the processor's time-stamp counter, this reads the counter
/// itself, in less than half the time.
class WallClock {
 public:
  /// Takes half a millisecond to measure the counter's rate.
  WallClock();

  /// From an arbitrary origin.
  Nanoseconds now() const;

 private:
  double nanoseconds_a_tick_ = 0;  ///< 0 if the counter is not used.
  std::int64_t first_tick_ = 0;
};

}  // namespace mpr::recorder
