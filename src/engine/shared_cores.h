#pragma once

#include <algorithm>
#include <memory>

#include "engine/activity.h"
#include "engine/heap.h"
#include "engine/speed_cycle.h"

namespace mpr {

/// The computations on one host. They share its cores equally, and none gets more than one. So all advance alike, and
/// each ends at a fixed reading of one clock, which counts the flops of one computation.
class SharedCores {
 public:
  explicit SharedCores(const Host& host) : speed_(host.speed), cores_(host.cores) {}

  std::uint32_t count() const { return computations_.size(); }
  /// How many cores are in use.
  std::uint32_t busy() const { return std::min(count(), cores_); }
  Seconds next_due() const { return count() == 0 ? unbounded : time_of(computations_.top_key(), rate()); }

  /// From the start of time, the speed is multiplied by this profile.
  void follow(std::unique_ptr<SpeedCycle> cycle) { cycle_ = std::move(cycle); }
  bool follows_a_cycle() const { return cycle_ != nullptr; }
  void set_speed(Seconds now, double speed) {
    wind(now, rate());
    speed_ = speed;
  }

  void add(Seconds now, Flops flops, Activity activity) {
    wind(now, rate());
    computations_.push(clock_ + flops, activity);
  }
  void end_before(Seconds now, Seconds limit, Buffer<Completion>& ended) {
    const double past_rate = rate();
    while (count() > 0) {
      const Seconds due = time_of(computations_.top_key(), past_rate);
      if (due >= limit) break;
      ended.push({due, computations_.pop().item});
    }
    wind(now, past_rate);
  }

 private:
  double rate() const { return count() <= cores_ ? speed_ : speed_ * cores_ / count(); }
  Seconds time_of(double reading, double rate) const {
    if (rate == 0) return unbounded;
    const Seconds duration = std::max(0.0, reading - clock_) / rate;
    return cycle_ ? cycle_->end_of(duration, clock_time_) : clock_time_ + duration;
  }
  void wind(Seconds now, double rate) {
    const Seconds elapsed = cycle_ ? cycle_->work_between(clock_time_, now) : now - clock_time_;
    clock_ = count() == 0 ? 0 : clock_ + rate * elapsed;
    clock_time_ = now;
  }

  Heap<Activity> computations_;  ///< By the reading at which each ends.
  double clock_ = 0;
  Seconds clock_time_ = 0;
  double speed_;
  std::uint32_t cores_;
  std::unique_ptr<SpeedCycle> cycle_;
};

}  // namespace mpr
