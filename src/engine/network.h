#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/fair_share.h"
#include "engine/flow_prefetcher.h"
#include "engine/infiniband.h"
#include "engine/mirror_index.h"
#include "engine/paths.h"
#include "engine/size_factors.h"
#include "engine/timeline_player.h"
#include "engine/timer_queue.h"
#include "engine/timers.h"
#include "engine/token_buckets.h"
#include "engine/usage_ledger.h"
#include "platform/layout.h"

namespace mpr {

/// Messages under way: each waits out its route's latency, then flows at its fair share of the links.
class Network {
 public:
  Network(const Platform& platform, const NetworkSettings& settings, TimelinePlayer& timelines, Timers& timers);

  /// Throws ReplayFailure if there is no route, or a link of it is down.
  void transfer(HostId source, HostId destination, Bytes bytes, Activity activity);

  /// For a protocol with figures of its own: the bytes flow after `delay`, with no envelope, factor or penalty.
  void stream(HostId source, HostId destination, Bytes bytes, Seconds delay, Activity activity);
  /// Arrives after `delay`, and uses no link.
  void signal(Seconds delay, Activity activity) {
    timers_.push(now_ + delay, {activity, FixedActivity::Ending::arrives});
  }
  /// Valid until the next call of anything here. Throws as `transfer` does.
  const PathShape& shape_between(HostId source, HostId destination) {
    if (!link_states_.empty()) update_links(source, destination);
    return paths_.between(source, destination).shape;
  }

  /// Hints that such a transfer may follow.
  void prefetch(HostId source, HostId destination) const { paths_.prefetch(source, destination); }
  /// The same, on a platform so large that its route must often be found again.
  void prefetch_new(HostId source, HostId destination) const {
    paths_.prefetch(source, destination);
    mpr::prefetch(&platform_.layout().hosts[source]);
    mpr::prefetch(&platform_.layout().hosts[destination]);
  }

  /// The time of the next event, but for the timers.
  Seconds settle() {
    if (infiniband_) slow_down();
    return std::min({shares_.settle(), latencies_.next_time(), next_batch_time_});
  }
  /// Moves on to `now`. Shares must be settled.
  void pass_to(Seconds now) {
    now_ = now;
    shares_.pass_to(now);
  }
  /// See Engine::restart_clock.
  void restart() {
    shares_.restart();
    latencies_.restart();
  }
  /// Adds the transfers that end before `limit` to `arrived`, and starts the flows whose latency does.
  void end_before(Seconds limit, Buffer<Completion>& arrived) {
    prefetcher_.cover(limit);
    mirrors_.end_instant();
    shares_.end_before(limit, arrived);
    if (pairs_.in_use() > 0) split_pairs(arrived);
    if (infiniband_) relieve_neighbours();
    if (has_tolerance_) [[unlikely]]
      return start_in_batches(limit);
    latencies_.take_before(limit, [this](const auto& timer) { shares_.start(timer.item); });
  }

  /// Returns whether a transfer uses the timeline's link. If none does, the next one will resume the timeline.
  /// Throws ReplayFailure if the link goes down under a transfer.
  bool apply(const Timeline& timeline, Timeline::Point point);

  /// Valid until the next call of anything here.
  std::span<const LinkId> route(HostId source, HostId destination);
  /// Must come before the first transfer for `usage` to work.
  void follow_usage();
  /// In bytes/s. Shares must be settled.
  UsageLedger<LinkId>& usage();
  /// The source and the destination of a flow, once usage is followed.
  std::pair<HostId, HostId> ends_of(FlowId flow) const {
    return {transfers_[flow].source, transfers_[flow].destination};
  }
  /// Has `expect` called with the tokens of transfers that will soon arrive, when there are thousands.
  void announce_arrivals(std::function<void(std::span<std::uint32_t>)> expect);
  FairShare& shares() { return shares_; }
  const FairShare& shares() const { return shares_; }

 private:
  /// What it takes to give a flow new terms. Kept only where they can change, or are watched.
  struct Transfer {
    HostId source{};
    HostId destination{};
    Seconds latency = 0;
    double delay = 0;  ///< As PathShape::delay. It becomes the penalty when a link changes.
    double penalty = 1;
    double bandwidth_cap = unbounded;  ///< Fixed at the start, even if links widen later.
    double divisor = 1;
    std::uint32_t serial = 0;
  };

  /// A transfer that crosses a link, unless it has ended since.
  struct Crossing {
    FlowId flow;
    std::uint32_t serial;
  };

  /// What a link's timelines need to know of it.
  struct LinkState {
    std::vector<Crossing> crossings;
    std::vector<const Timeline*> paused;
    int outages = 0;
    bool changes = false;
  };

  /// What `usage_` holds of a flow.
  struct Usage {
    HostId source{};
    HostId destination{};
    double rate = 0;
  };

  enum class PairId : std::uint32_t {};

  void launch(const Transfer& transfer, const Path& path, double work, Seconds delay, Activity activity,
              Bytes pairs_by);
  bool pair_up(const MirrorIndex::Transfer& message, const PathShape& shape, FairShare::Terms terms, Activity activity);
  void start_in_batches(Seconds limit);
  void split_pairs(Buffer<Completion>& arrived);
  FairShare::Terms terms_of(const Transfer& transfer, const Path& path) const;
  void relieve_neighbours();
  void slow_down();
  void change_usage(HostId source, HostId destination, double before, double after);

  // network_changes.cpp: links that follow timelines.
  void update_links(HostId source, HostId destination);
  void note_crossings(FlowId flow, const Path& path);
  void drop_ended(std::vector<Crossing>& crossings) const;
  void set_value(const Timeline& timeline, Timeline::Point point);
  void change_link(LinkId link, const Link& changed);
  void check_link(LinkId link, HostId source, HostId destination) const;

  const Platform& platform_;
  const NetworkSettings& settings_;
  TimelinePlayer& timelines_;
  Timers& timers_;
  IdVector<LinkId, Link> changing_links_;  ///< A copy of the platform's, if timelines change them.
  FairShare shares_;
  Paths paths_;
  TimerQueue<FlowId> latencies_;
  bool has_tolerance_ = settings_.tolerance > 0;
  std::map<Seconds, std::vector<FlowId>> batches_;  ///< Under a tolerance: flows that start late, and together.
  Seconds next_batch_time_ = unbounded;
  MirrorIndex mirrors_;
  Pool<PairId, std::array<Activity, 2>> pairs_;
  Seconds now_ = 0;
  FlowPrefetcher prefetcher_{shares_, latencies_};
  Buffer<std::uint32_t> expected_;

  SizeFactors size_factors_{settings_};
  bool follows_transfers_;
  TokenBuckets buckets_;
  IdVector<FlowId, Transfer> transfers_;
  std::optional<Infiniband> infiniband_;
  IdVector<LinkId, LinkState> link_states_;     ///< Empty, unless timelines change links.
  std::map<const Timeline*, Seconds> outages_;  ///< The timelines that hold a link down, and since when.
  UsageLedger<LinkId> usage_;
  IdVector<FlowId, Usage> usage_of_;
};

}  // namespace mpr
