#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "engine/fair_share.h"
#include "engine/timer_queue.h"

namespace mpr {

/// Fetches into the cache what the solver's next events will read. It changes no result.
///
/// An event reads a chain of records: group, members, flow, hops, resources, users. With thousands of flows each link
/// of it misses the cache. Following the chains of many events side by side lets those misses overlap. On a halo
/// exchange of 65,536 ranks that saves a quarter of the time.
class FlowPrefetcher {
 public:
  /// `starts` holds the flows that are yet to start.
  FlowPrefetcher(const FairShare& shares, const TimerQueue<FlowId>& starts) : shares_(shares), starts_(starts) {}

  /// Has `expect(activity)` called for transfers that will soon arrive.
  void announce_arrivals(std::function<void(Activity)> expect) { expect_arrival_ = std::move(expect); }

  /// To be called at each instant.
  void advance(Seconds now) {
    if (shares_.flow_count() > flows_in_cache && (now >= horizon_ || --instants_left_ == 0)) look_ahead(now);
  }

  /// Calls `use(flow)` for each, with its records fetched.
  template <class Use>
  void visit(std::span<const FlowId> flows, Use use) const {
    for (std::size_t first = 0; first < flows.size(); first += batch) {
      const std::span some = flows.subspan(first, std::min<std::size_t>(batch, flows.size() - first));
      fetch_flows(some);
      std::ranges::for_each(some, use);
    }
  }

 private:
  static constexpr int batch = 96;
  static constexpr std::uint32_t most_flows = 8 * batch;
  /// Up to so many flows, prefetching saves nothing.
  static constexpr std::size_t flows_in_cache = 8192;

  void look_ahead(Seconds now);
  void list(FlowId id);
  void list_ending_flows();
  void fetch_flows(std::span<const FlowId> flows) const;
  void fetch_group(share::GroupId id) const;

  const FairShare& shares_;
  const TimerQueue<FlowId>& starts_;
  std::function<void(Activity)> expect_arrival_;
  Seconds horizon_ = 0;    ///< What happens before it has been prefetched.
  int instants_left_ = 0;  ///< Until the horizon is given up, as it may stem from a quiet spell.
  Seconds reach_ = 1e-6;   ///< From now to the next horizon. It adapts so as to hold about one batch of flows.
  Buffer<FlowId> flows_;
  Buffer<share::GroupId> groups_;
};

}  // namespace mpr
