#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/horizon.h"
#include "engine/network.h"
#include "engine/processors.h"
#include "engine/timeline_player.h"

namespace mpr {

/// The clock, and all that takes time on a platform. It knows nothing of MPI: callers name what they start by a token.
class Engine {
 public:
  /// Events less than `precision` apart happen at once.
  Engine(const Platform& platform, const NetworkSettings& settings, Seconds precision)
      : timelines_(platform.timelines()),
        network_(platform, settings, timelines_, timers_),
        processors_(platform, precision, timers_),
        precision_(precision) {}

  Seconds now() const { return origin_ + clock_; }
  /// The time since the last restart.
  Seconds clock() const { return clock_; }
  /// Forgets the past, so that what follows is rounded as in a new engine. `now` is not affected. Nothing may be under
  /// way, shares must be settled, and the platform has no timelines.
  void restart_clock();
  /// How many sleeps, computations and transfers are under way.
  std::size_t activity_count() const { return activity_count_; }

  void sleep(Seconds duration, std::uint32_t token) {
    timers_.push(clock_ + std::max(duration, precision_), {begin(token)});
  }
  void compute(HostId host, Flops flops, std::uint32_t token) { processors_.compute(host, flops, begin(token)); }
  void transfer(HostId source, HostId destination, Bytes bytes, std::uint32_t token) {
    network_.transfer(source, destination, bytes, begin(token));
  }
  /// See Network. Both end as arrivals.
  void stream(HostId source, HostId destination, Bytes bytes, Seconds delay, std::uint32_t token) {
    network_.stream(source, destination, bytes, delay, begin(token));
  }
  void signal(Seconds delay, std::uint32_t token) { network_.signal(delay, begin(token)); }

  /// Brings shares up to date, and returns the time of the next event: `unbounded` if there will never be one.
  Seconds settle() {
    next_untimed_ = std::min({network_.settle(), processors_.next_time(), timelines_.next_time()});
    return std::min(next_untimed_, timers_.next_time());
  }
  /// Moves the clock to `time`, which is what `settle` gave, or 0. Throws ReplayFailure if a link fails.
  /// Calls `listener.clock_advanced()`; then `wake(token)` for each sleep and computation that ends, `deliver(token)`
  /// for each transfer, and `fail(timeline)` for each host that goes down. Ends are in order of due time, then of
  /// start.
  /// `expect(tokens)` hints at deliveries to come.
  template <class Listener>
  void advance(Seconds time, Listener& listener);

  /// The tokens of the next sleeps and computations to end, in batches: most often none. A hint, for prefetching, which
  /// is valid until `advance`. `next` is what `settle` gave.
  std::span<std::uint32_t> coming_wakes(Seconds next);

  /// See FairShare::widened_repairs.
  std::uint64_t widened_repairs() const { return network_.shares().widened_repairs(); }

  Network& network() { return network_; }
  Processors& processors() { return processors_; }

 private:
  static constexpr int hints_in_a_batch = 32;

  Activity begin(std::uint32_t token) {
    ++activity_count_;
    return {token, next_serial_ += 2};
  }
  void let_flow(const FixedActivity& transfer) { network_.signal(transfer.rest, transfer.activity); }
  std::span<std::uint32_t> tokens_of(std::span<const Completion> completions);
  void end_timers(Seconds limit);
  void play_timelines(Seconds limit);
  bool apply(const Timeline& timeline, Timeline::Point point);
  template <class Tell>
  void tell_in_order(Buffer<Completion>& completions, Tell tell);
  static void put_in_order(Buffer<Completion>& completions);

  TimelinePlayer timelines_;
  Timers timers_;
  Network network_;
  Processors processors_;
  Seconds precision_;
  Seconds origin_ = 0;  ///< Of the clock.
  Seconds clock_ = 0;
  Seconds next_untimed_ = 0;  ///< The next event that is not a timer's.
  std::size_t activity_count_ = 0;
  std::uint32_t next_serial_ = 0;

  Horizon wake_horizon_{hints_in_a_batch};
  Buffer<std::uint32_t> hints_;

  // What ends at this instant.
  Buffer<Timers::Timer> due_timers_;
  Buffer<Completion> woken_;
  Buffer<Completion> arrived_;
  std::vector<const Timeline*> failed_hosts_;
};

template <class Listener>
[[gnu::always_inline]] inline void Engine::advance(Seconds time, Listener& listener) {
  clock_ = std::max(clock_, time);
  Seconds limit = clock_ + precision_;
  if (limit == clock_) [[unlikely]]
    limit = std::nextafter(clock_, unbounded);
  network_.pass_to(clock_);
  processors_.pass_to(clock_);
  timelines_.pass_to(limit);

  if (timers_.next_time() < limit) {
    const Timers::Timer& timer = timers_.pop(clock_);
    // Most instants of a real program are those of one timer.
    if (std::min(next_untimed_, timers_.next_time()) >= limit) [[likely]] {
      listener.clock_advanced();
      if (timer.item.ending == FixedActivity::Ending::flows) return let_flow(timer.item);
      --activity_count_;
      const std::uint32_t token = timer.item.activity.token;
      return timer.item.ending == FixedActivity::Ending::wakes ? listener.wake(token) : listener.deliver(token);
    }
    due_timers_.push(timer);
  }
  network_.end_before(limit, arrived_);
  processors_.end_before(limit, woken_);
  if (!due_timers_.empty()) end_timers(limit);
  if (timelines_.next_time() < limit) play_timelines(limit);

  listener.clock_advanced();
  tell_in_order(woken_, [&](const Completion& end) { listener.wake(end.activity.token); });
  tell_in_order(arrived_, [&](const Completion& end) {
    if ((arrived_.end() - &end) % hints_in_a_batch == 0) [[unlikely]]
      listener.expect(tokens_of({&end, hints_in_a_batch}));
    listener.deliver(end.activity.token);
  });
  if (failed_hosts_.empty()) return;
  for (const Timeline* failure : std::exchange(failed_hosts_, {})) listener.fail(*failure);
}

template <class Tell>
[[gnu::always_inline]] inline void Engine::tell_in_order(Buffer<Completion>& completions, Tell tell) {
  if (completions.empty()) return;
  if (completions.size() > 1) put_in_order(completions);
  activity_count_ -= completions.size();
  for (const Completion& completion : completions) tell(completion);
  completions.clear();
  completions.trim();
}

}  // namespace mpr
