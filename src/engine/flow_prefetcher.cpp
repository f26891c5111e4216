#include "engine/flow_prefetcher.h"

#include <algorithm>

#include "base/prefetch.h"

namespace mpr {

void FlowPrefetcher::look_ahead(Seconds now) {
  constexpr int batch = 96;
  constexpr std::uint32_t most_flows = 8 * batch;
  instants_left_ = batch / 2;
  horizon_ = now + reach_;
  flows_.clear();
  starts_.visit_before(horizon_, [this](FlowId flow) { flows_.push(flow); });
  list_ending_flows();
  fetch_flows({flows_.begin(), std::min(flows_.size(), most_flows)});
  reach_ = std::clamp(reach_ * 2 * batch / (batch + flows_.size()), 1e-12, 1.0);
}

void FlowPrefetcher::list_ending_flows() {
  shares_.capped_.visit_below(horizon_, [this](const auto& node) { flows_.push(node.item); });
  groups_.clear();
  shares_.groups_by_due_.visit_before(horizon_, [this](share::GroupId id) {
    groups_.push(id);
    fetch_group(id);
  });
  for (const share::GroupId id : groups_) prefetch(shares_.groups_[id].members.begin());
  // Members that do not end will change their level. Those of a large group are not touched by that.
  for (const share::GroupId id : groups_) {
    const share::Group& group = shares_.groups_[id];
    const auto add = [this](const auto& member) { flows_.push(member.item); };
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
  }
  for (const FlowId id : flows) shares_.prefetch_hops(shares_.flows_[id]);
  for (const FlowId id : flows) {
    for (const share::Hop& hop : hops_of(id)) prefetch(&shares_.resources_[hop.resource]);
  }
  for (const FlowId id : flows) {
    for (const share::Hop& hop : hops_of(id)) {
      const share::Resource& resource = shares_.resources_[hop.resource];
      prefetch(resource.users.end());
      fetch_group(resource.group);
    }
  }
}

inline void FlowPrefetcher::fetch_group(share::GroupId id) const {
  prefetch(&shares_.groups_[id].level);
  prefetch(&shares_.groups_[id].row);
}

}  // namespace mpr
