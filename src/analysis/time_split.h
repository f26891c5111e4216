#pragma once

#include "base/types.h"

namespace mpr {

/// The three things that a rank's time is made of.
struct TimeSplit {
  Seconds compute = 0;   ///< Sleeps included.
  Seconds wait = 0;      ///< For a partner to post its side of a message.
  Seconds transfer = 0;  ///< For messages that are under way, and call overheads.

  Seconds total() const { return compute + wait + transfer; }

  TimeSplit& operator+=(const TimeSplit& other) {
    compute += other.compute;
    wait += other.wait;
    transfer += other.transfer;
    return *this;
  }
};

}  // namespace mpr
