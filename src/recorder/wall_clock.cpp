#include "recorder/wall_clock.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>

namespace mpr::recorder {
namespace {

/// Gives the rate to about one part in 10,000.
constexpr Nanoseconds rate_measurement = std::chrono::microseconds(500);

#ifdef __x86_64__
constexpr bool has_counter = true;
std::int64_t read_counter() { return static_cast<std::int64_t>(__builtin_ia32_rdtsc()); }
#else
constexpr bool has_counter = false;
std::int64_t read_counter() { return 0; }
#endif

Nanoseconds steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// The kernel has checked that it runs at one rate, and agrees between the cores.
bool kernel_trusts_counter() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == "tsc";
}

struct BothClocks {
  std::int64_t tick_before = read_counter();
  Nanoseconds time = steady_time();
  std::int64_t tick = read_counter();
};

/// The closest of a few readings, as one may be interrupted.
BothClocks read_both() {
  const std::array<BothClocks, 5> readings;
  return std::ranges::min(readings, {}, [](const BothClocks& both) { return both.tick - both.tick_before; });
}

}  // namespace

WallClock::WallClock() {
  if (!has_counter || !kernel_trusts_counter()) return;
  const BothClocks start = read_both();
  BothClocks end = start;
  while (end.time - start.time < rate_measurement) end = read_both();
  first_tick_ = start.tick;
  nanoseconds_a_tick_ =
      static_cast<double>((end.time - start.time).count()) / static_cast<double>(end.tick - start.tick);
}

Nanoseconds WallClock::now() const {
  if (nanoseconds_a_tick_ == 0) return steady_time();
  return Nanoseconds(
      static_cast<std::int64_t>(static_cast<double>(read_counter() - first_tick_) * nanoseconds_a_tick_));
}

}  // namespace mpr::recorder
