#pragma once

#include <chrono>

namespace mpr::recorder {

using Nanoseconds = std::chrono::nanoseconds;

/// A stopwatch of the calling thread's CPU time, cheap enough to read twice in every MPI call.
///
/// The kernel's CPU clock is a system call, up to 40 times as dear as the wall clock. So laps are timed by the wall
/// clock, and the CPU clock is asked only every so often how long the thread was off its core.
class ComputeClock {
 public:
  /// The CPU time since the last lap.
  Nanoseconds lap();

 private:
  static Nanoseconds wall_time();
  static Nanoseconds cpu_time();
  static Nanoseconds measure_reading();

  Nanoseconds reading_ = measure_reading();  ///< What reading the wall clock adds to a lap.
  Nanoseconds cpu_at_check_ = cpu_time();
  Nanoseconds wall_at_check_ = wall_time();
  Nanoseconds wall_at_lap_ = wall_at_check_;
};

}  // namespace mpr::recorder
