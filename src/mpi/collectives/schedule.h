#pragma once

#include <coroutine>
#include <cstdint>
#include <utility>

#include "base/types.h"
#include "mpi/collectives/frame_cache.h"

namespace mpr {

/// A schedule keeps its non-blocking operations in two first-in, first-out lanes, so as to wait for some of them.
using Lane = std::uint8_t;
inline constexpr Lane lane_count = 2;

/// One thing that a member of a collective does. Peers count within the communicator.
struct Step {
  enum class Kind : std::uint8_t {
    send,         ///< Blocking.
    recv,         ///< Blocking.
    isend,        ///< Joins `lane`.
    irecv,        ///< Joins `lane`.
    exchange,     ///< Sends to `peer` and receives from `source`; free if both are the caller.
    wait,         ///< For the oldest of `lane`, if there is one.
    wait_all,     ///< For all of `lane`.
    compute,      ///< The flops of the action, even if they are 0.
    turn_around,  ///< Takes no time: the root has heard from all members, and has answered none.
  };

  Kind kind = Kind::wait_all;
  Lane lane = 0;
  /// The collective is one such `isend` and `irecv` between each two members, and then a `wait_all`.
  bool is_block = false;
  Rank member = 0;  ///< Of a block: the one that posts it.
  Rank peer = 0;
  Rank source = 0;
  Bytes bytes = 0;  ///< Of the message sent; on a receive, the size that it expects.
  Bytes source_bytes = 0;
};

/// A coroutine that yields one member's steps on demand. It may also yield a whole Schedule, to run it in place.
/// It ends with all its lanes empty.
class [[nodiscard]] Schedule {
 public:
  struct promise_type;

  Schedule() = default;
  Schedule(Schedule&& other) noexcept : active_(std::exchange(other.active_, nullptr)) {}
  Schedule& operator=(Schedule&& other) noexcept {
    std::swap(active_, other.active_);
    return *this;
  }
  ~Schedule() {
    while (active_) leave();
  }

  /// False once `next` has given null.
  explicit operator bool() const { return static_cast<bool>(active_); }
  /// The next step, valid until the next call; null at the end.
  const Step* next();

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Schedule(Handle handle) : active_(handle) {}
  void leave();

  /// The innermost schedule, which owns those around it: a step costs the same at any depth.
  Handle active_;
};

struct Schedule::promise_type {
  const Step* step = nullptr;  ///< Null if the last thing yielded was `inner`.
  Handle inner;
  Handle outer;

  static void* operator new(std::size_t bytes) { return FrameCache::of_this_thread().take(bytes); }
  static void operator delete(void* frame, std::size_t bytes) { FrameCache::of_this_thread().give_back(frame, bytes); }

  Schedule get_return_object() { return Schedule(Handle::from_promise(*this)); }
  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() const noexcept { return {}; }
  void return_void() const noexcept {}
  void unhandled_exception() const { throw; }

  std::suspend_always yield_value(const Step& yielded) noexcept {
    step = &yielded;
    return {};
  }
  /// `yielded` must hold a schedule that has not begun.
  std::suspend_always yield_value(Schedule&& yielded) noexcept {
    step = nullptr;
    inner = std::exchange(yielded.active_, nullptr);
    inner.promise().outer = Handle::from_promise(*this);
    return {};
  }
};

inline const Step* Schedule::next() {
  while (active_) {
    active_.resume();
    const promise_type& promise = active_.promise();
    if (active_.done()) {
      leave();
    } else if (promise.step != nullptr) {
      return promise.step;
    } else {
      active_ = promise.inner;
    }
  }
  return nullptr;
}

inline void Schedule::leave() { std::exchange(active_, active_.promise().outer).destroy(); }

}  // namespace mpr
