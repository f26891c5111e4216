#pragma once

#include <unordered_map>
#include <vector>

#include "engine/shared_cores.h"
#include "engine/timers.h"
#include "engine/tournament_tree.h"
#include "engine/usage_ledger.h"
#include "platform/platform.h"

namespace mpr {

/// Computations under way. A host's cores are shared fairly, and no computation gets more than one.
class Processors {
 public:
  Processors(const Platform& platform, Seconds precision, Timers& timers);

  /// Promises that the host never runs more than `count` computations at once. If it has that many cores and a steady
  /// speed, each is then just a timer.
  void limit_load(HostId host, int count);

  /// Throws ReplayFailure if the host has stalled for good.
  void compute(HostId host, Flops flops, Activity activity) {
    const State& state = hosts_[host];
    if (state.dedicated) return timers_.push(now_ + flops / state.speed, {activity});
    share(host, flops, activity);
  }

  /// Hints that the host may soon compute.
  void prefetch(HostId host) const { mpr::prefetch(&hosts_[host]); }

  /// The time of the next event, but for the timers.
  Seconds next_time() const { return shared_by_due_.earliest(); }
  void pass_to(Seconds now) { now_ = now; }
  /// Adds what ends before `limit` to `ended`.
  void end_before(Seconds limit, Buffer<Completion>& ended) {
    if (shared_by_due_.earliest() < limit) end_shared(limit, ended);
  }

  /// Returns whether the timeline's further points are needed. Throws ReplayFailure if a computation stalls for good.
  bool scale_speed(const Timeline& timeline, double factor);

  /// Keeps `usage` from now on, in flop/s. It misses hosts whose load was limited.
  void follow_usage() { follows_usage_ = true; }
  UsageLedger<HostId>& usage() { return usage_; }

 private:
  enum class SharedId : std::uint32_t {};

  struct State {
    double speed = 0;
    SharedId shared = none<SharedId>;  ///< Made at first use.
    bool varies = false;
    bool dedicated = false;
  };

  struct SharedHost {
    SharedCores cores;
    HostId host;
    double load = 0;  ///< As `usage_` has it.
  };

  /// What the speed profiles of one host still hold in store.
  struct Outlook {
    double rises_left = 0;  ///< Points above 0; unbounded if some repeat.
    const Timeline* stalled_by = nullptr;
  };

  void share(HostId host, Flops flops, Activity activity);
  SharedCores& cores_of(HostId host);
  void end_shared(Seconds limit, Buffer<Completion>& ended);
  void note_change(SharedId id);
  void check_not_stalled(HostId host) const;

  const Platform& platform_;
  IdVector<HostId, State> hosts_;
  std::unordered_map<HostId, Outlook> outlooks_;
  IdVector<SharedId, SharedHost> shared_;
  TournamentTree<SharedId> shared_by_due_;
  bool follows_usage_ = false;
  UsageLedger<HostId> usage_;
  Timers& timers_;
  Seconds now_ = 0;
};

}  // namespace mpr
