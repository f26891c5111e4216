#include "engine/engine.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

namespace mpr {

void Engine::restart_clock() {
  assert(activity_count_ == 0);
  origin_ += std::exchange(clock_, 0);
  next_serial_ = 0;
  timers_.restart();
  network_.restart();
}

std::span<std::uint32_t> Engine::coming_wakes(Seconds next) {
  hints_.clear();
  if (next + precision_ < timers_.next_time()) return {};
  wake_horizon_.cover(next + precision_, [this](Seconds limit) {
    std::size_t count = 0;
    timers_.visit_before(limit, [&](const FixedActivity& timer) {
      if (++count <= 4 * hints_in_a_batch && timer.ending == FixedActivity::Ending::wakes)
        hints_.push(timer.activity.token);
    });
    return count;
  });
  return hints_;
}

[[gnu::noinline]] std::span<std::uint32_t> Engine::tokens_of(std::span<const Completion> completions) {
  hints_.clear();
  for (const Completion& completion : completions) hints_.push(completion.activity.token);
  return hints_;
}

void Engine::end_timers(Seconds limit) {
  while (timers_.next_time() < limit) due_timers_.push(timers_.pop(clock_));
  // The wheel gives those of one time from the last to the first.
  for (const auto& [due, item] : due_timers_ | std::views::reverse) {
    if (item.ending == FixedActivity::Ending::flows) {
      let_flow(item);
    } else {
      (item.ending == FixedActivity::Ending::wakes ? woken_ : arrived_).push({due, item.activity});
    }
  }
  due_timers_.clear();
}

/// They mostly come in order already, or in long runs, on which std::sort falls back to a heap.
[[gnu::noinline]] void Engine::put_in_order(Buffer<Completion>& completions) {
  boost::sort::pdqsort_branchless(completions.begin(), completions.end());
}

void Engine::play_timelines(Seconds limit) {
  timelines_.play_until(limit,
                        [this](const Timeline& timeline, Timeline::Point point) { return apply(timeline, point); });
}

/// Returns whether the timeline is to play on.
bool Engine::apply(const Timeline& timeline, Timeline::Point point) {
  if (timeline.kind == Timeline::Kind::host_speed_factor) return processors_.scale_speed(timeline, point.value);
  if (timeline.kind != Timeline::Kind::host_state) return network_.apply(timeline, point);
  // A replay that outlives a host's first failure has no ranks left there.
  if (point.value <= 0) failed_hosts_.push_back(&timeline);
  return point.value > 0;
}

}  // namespace mpr
