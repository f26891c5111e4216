// Fetching what FairShare's next events will read.
//
// An event reads a chain of records: group, members, flow, hops, resources, users. With thousands of flows each link of
// it misses the cache. Following the chains of many events side by side lets those misses overlap.

#include "base/prefetch.h"
#include "engine/fair_share.h"

namespace mpr {

void FairShare::add_flows_ending_before(Seconds limit, Buffer<FlowId>& flows) {
  capped_.visit_below(limit, [&](const auto& node) { flows.push(node.item); });
  groups_ahead_.clear();
  groups_by_due_.visit_before(limit, [this](GroupId id) {
    groups_ahead_.push(id);
    prefetch_group(id);
  });
  for (const GroupId id : groups_ahead_) mpr::prefetch(groups_[id].members.begin());
  // Members that do not end will change their level. Those of a large group are not touched by that.
  for (const GroupId id : groups_ahead_) {
    if (groups_[id].large) continue;
    for (const auto& member : groups_[id].members) flows.push(member.item);
  }
}

void FairShare::prefetch(std::span<const FlowId> flows) const {
  for (const FlowId id : flows) {
    mpr::prefetch(&flows_[id]);
    mpr::prefetch(&homes_[id]);
  }
  for (const FlowId id : flows) prefetch_hops(flows_[id]);
  for (const FlowId id : flows) {
    for (const Hop& hop : hops_[flows_[id].hops]) mpr::prefetch(&resources_[hop.resource]);
  }
  for (const FlowId id : flows) {
    for (const Hop& hop : hops_[flows_[id].hops]) {
      const Resource& resource = resources_[hop.resource];
      mpr::prefetch(users_.data() + resource.users.first + resource.users.size);
      prefetch_group(resource.group);
    }
  }
}

inline void FairShare::prefetch_group(GroupId id) const {
  mpr::prefetch(&groups_[id].level);
  mpr::prefetch(&groups_[id].row);
}

}  // namespace mpr
