#include "recorder/compute_clock.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace mpr::recorder {
namespace {

/// Bounds both the cost of the checks and the idle time that can be charged to the wrong lap.
constexpr Nanoseconds check_interval = std::chrono::microseconds(20);

}  // namespace

Nanoseconds ComputeClock::wall_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

Nanoseconds ComputeClock::cpu_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + Nanoseconds(now.tv_nsec);
}

Nanoseconds ComputeClock::measure_reading() {
  constexpr int readings = 100;
  Nanoseconds least = Nanoseconds::max();
  for (int trial = 0; trial < 5; ++trial) {
    const Nanoseconds start = wall_time();
    for (int reading = 1; reading < readings; ++reading) wall_time();
    least = std::min(least, (wall_time() - start) / readings);
  }
  return least;
}

Nanoseconds ComputeClock::lap() {
  const Nanoseconds wall = wall_time();
  const Nanoseconds elapsed = std::max(wall - std::exchange(wall_at_lap_, wall) - reading_, Nanoseconds::zero());
  if (wall - wall_at_check_ < check_interval) return elapsed;

  const Nanoseconds cpu = cpu_time();
  const Nanoseconds idle = (wall - wall_at_check_) - (cpu - cpu_at_check_);
  cpu_at_check_ = cpu;
  wall_at_check_ = wall_at_lap_ = wall_time();
  return elapsed - std::clamp(idle, Nanoseconds::zero(), elapsed);
}

}  // namespace mpr::recorder
