#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "engine/heap.h"
#include "platform/platform.h"

namespace mpr {

/// Whether the timeline keeps changing its value for ever. Repeating one value changes nothing.
inline bool cycles(const Timeline& timeline) {
  const auto differs = [&](const Timeline::Point& point) { return point.value != timeline.points.front().value; };
  return timeline.period && std::ranges::any_of(timeline.points, differs);
}

/// Steps through the points of all timelines in time order, repeating those that have a period. One that bears on
/// nothing under way is paused, so that an idle stretch costs nothing, however long it is.
class TimelinePlayer {
 public:
  explicit TimelinePlayer(std::span<const Timeline> timelines) : timelines_(timelines) {
    for (const Timeline& timeline : timelines) {
      cursors_.push_back({.timeline = &timeline, .cycles = cycles(timeline)});
      schedule(timeline);
    }
  }

  Seconds next_time() const { return next_time_; }

  /// Moves on. If a point is before `limit`, `play_until` must follow.
  void pass_to(Seconds limit) { played_until_ = limit; }
  /// Calls `apply(timeline, point)` for each point before `limit`, with the point's time in its round. If that returns
  /// false, the timeline is paused.
  template <class Apply>
  void play_until(Seconds limit, Apply apply) {
    pass_to(limit);
    while (queue_.top_key() < limit) {
      const Timeline& timeline = *queue_.pop().item;
      if (apply(timeline, cursor_of(timeline).take())) schedule(timeline);
    }
    next_time_ = queue_.top_key();
  }

  /// Plays a paused timeline again. Of the rounds that it has missed, `apply` gets only the last ones.
  template <class Apply>
  void resume(const Timeline& timeline, Apply apply) {
    Cursor& cursor = cursor_of(timeline);
    if (cursor.cycles) cursor.round = std::max(cursor.round, std::floor(played_until_ / *timeline.period) - 2);
    while (cursor.time() < played_until_) apply(timeline, cursor.take());
    schedule(timeline);
  }

 private:
  struct Cursor {
    const Timeline* timeline = nullptr;
    bool cycles = false;
    std::size_t point = 0;
    double round = 0;

    Seconds time() const {
      if (point == timeline->points.size()) return unbounded;
      return round * timeline->period.value_or(0) + timeline->points[point].time;
    }
    Timeline::Point take() {
      const Timeline::Point taken{time(), timeline->points[point].value};
      // Past 2^53 rounds the clock no longer tells one from the next.
      if (++point == timeline->points.size() && cycles && round + 1 > round) {
        point = 0;
        ++round;
      }
      return taken;
    }
  };

  Cursor& cursor_of(const Timeline& timeline) { return cursors_[&timeline - timelines_.data()]; }
  void schedule(const Timeline& timeline) {
    if (const Seconds time = cursor_of(timeline).time(); time < unbounded) queue_.push(time, &timeline);
    next_time_ = queue_.top_key();
  }

  std::span<const Timeline> timelines_;
  std::vector<Cursor> cursors_;
  Heap<const Timeline*> queue_;
  Seconds next_time_ = unbounded;
  Seconds played_until_ = 0;
};

}  // namespace mpr
