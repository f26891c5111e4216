#pragma once

#include <coroutine>
#include <cstdint>
#include <utility>

#include "base/types.h"
#include "trace/action.h"

namespace mpr {

/// A schedule keeps its non-blocking operations in a few first-in, first-out lanes, so as to wait for some of them.
using Lane = std::uint8_t;
inline constexpr Lane lane_count = 4;

/// One thing that a member of a collective does. Peers count within the communicator.
struct Step {
  enum class Kind : std::uint8_t {
    send,      ///< Blocking.
    recv,      ///< Blocking.
    isend,     ///< Joins `lane`.
    irecv,     ///< Joins `lane`.
    exchange,  ///< Sends to `peer` and receives from `source`; free if both are the caller.
    wait,      ///< For the oldest of `lane`, if there is one.
    wait_any,  ///< For the first of `lane` to finish, if there is one.
    wait_all,  ///< For all of `lane`.
    compute,   ///< The flops of the action, even if they are 0.
  };

  Kind kind = Kind::wait_all;
  Lane lane = 0;
  SendMode mode = SendMode::standard;
  /// Added to the collective's own tag, where an algorithm needs messages to overtake each other. Below 256.
  std::uint8_t channel = 0;
  Rank peer = 0;
  Rank source = 0;
  Bytes bytes = 0;  ///< Of the message sent; on a receive, the size that it expects.
  Bytes source_bytes = 0;
};

/// A coroutine that yields one member's steps on demand. It may also yield a whole Schedule, to run it in place.
/// It ends with all its lanes empty.
class Schedule {
 public:
  Schedule() = default;
  explicit operator bool() const;
  /// The next step, valid until the next call; null at the end.
  const Step* next();
};

}  // namespace mpr
