#pragma once

#include <cstdint>

#include "base/diagnostic.h"
#include "base/types.h"
#include "engine/timer_queue.h"

namespace mpr {

/// Names a sleep, a computation or a transfer to whoever started it.
struct Activity {
  std::uint32_t token = 0;   ///< The starter's own number for it.
  std::uint32_t serial = 0;  ///< Order of creation, which breaks ties in time.
};

struct Completion {
  Seconds due = 0;
  Activity activity;

  friend bool operator<(const Completion& a, const Completion& b) {
    return a.due != b.due ? a.due < b.due : a.activity.serial < b.activity.serial;
  }
};

/// Moves the timers that are due before `limit` to `ended`.
inline void take_due(TimerQueue<Activity>& timers, Seconds limit, Buffer<Completion>& ended) {
  timers.take_before(limit, [&](const auto& timer) { ended.push({timer.key, timer.item}); });
}

/// Ends a replay whose input was well formed, but cannot run to its end.
class Breakdown : public Error {
 public:
  explicit Breakdown(Diagnostic diagnostic) : Error(std::move(diagnostic), ExitStatus::failed) {}
};

}  // namespace mpr
