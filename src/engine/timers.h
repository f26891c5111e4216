#pragma once

#include <cstdint>

#include "engine/activity.h"
#include "engine/timer_wheel.h"

namespace mpr {

/// An activity, or a part of one, that takes a time known from its start.
struct FixedActivity {
  enum class Ending : std::uint8_t {
    wakes,    ///< A sleep, or a computation with a core to itself.
    arrives,  ///< A transfer that nothing can slow.
    flows,    ///< The latency of such a transfer. It arrives after `rest`.
  };

  Activity activity;
  Ending ending = Ending::wakes;
  Seconds rest = 0;
};

using Timers = TimerWheel<FixedActivity>;

}  // namespace mpr
