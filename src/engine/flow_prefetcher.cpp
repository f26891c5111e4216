#include "engine/flow_prefetcher.h"

#include <algorithm>

#include "base/prefetch.h"

namespace mpr {

void FlowPrefetcher::look_ahead(Seconds now) {
  instants_left_ = batch / 2;
  horizon_ = now + reach_;
  flows_.clear();
  starts_.visit_before(horizon_, [this](FlowId flow) { list(flow); });
  list_ending_flows();
  fetch_flows({flows_.begin(), flows_.size()});
  reach_ = std::clamp(reach_ * 2 * batch / (batch + flows_.size()), 1e-12, 1.0);
}

inline void FlowPrefetcher::list(FlowId id) {
  if (flows_.size() < most_flows) flows_.push(id);
}

void FlowPrefetcher::list_ending_flows() {
  shares_.capped_.visit_below(horizon_, [this](const auto& node) { list(node.item); });
  groups_.clear();
  shares_.groups_by_due_.visit_before(horizon_, [this](share::GroupId id) {
    if (groups_.size() == most_flows) return;
    groups_.push(id);
    fetch_group(id);
  });
  for (const share::GroupId id : groups_) prefetch(shares_.groups_[id].members.begin());
  // Members that do not end will change their level. Those of a large group are not touched by that.
  for (const share::GroupId id : groups_) {
    const share::Group& group = shares_.groups_[id];
    const auto add = [this](const auto& member) { list(member.item); };
    if (group.large) {
      group.members.visit_below(group.clock_at(horizon_), add);
    } else {
      std::ranges::for_each(group.members, add);
    }
  }
}

void FlowPrefetcher::fetch_flows(std::span<const FlowId> flows) const {
  const auto hops_of = [this](FlowId id) { return shares_.hops_[shares_.flows_[id].hops]; };
  for (const FlowId id : flows) {
    prefetch(&shares_.flows_[id]);
    prefetch(&shares_.homes_[id]);
    prefetch(&shares_.positions_[id]);
  }
  for (const FlowId id : flows) {
    const share::Flow& flow = shares_.flows_[id];
    shares_.prefetch_hops(flow);
    if (expect_arrival_ && !flow.is_bundle && shares_.is_running(id)) expect_arrival_(flow.activity);
  }
  for (const FlowId id : flows) {
    for (const share::Hop& hop : hops_of(id)) prefetch(&shares_.resources_[hop.resource]);
  }
  for (const FlowId id : flows) {
    for (const share::Hop& hop : hops_of(id)) {
      const share::Resource& resource = shares_.resources_[hop.resource];
      prefetch(resource.users.end());
      prefetch(resource.users.begin() + hop.position);
      fetch_group(resource.group);
    }
  }
}

inline void FlowPrefetcher::fetch_group(share::GroupId id) const {
  prefetch(&shares_.groups_[id].level);
  prefetch(&shares_.groups_[id].row);
}

}  // namespace mpr
