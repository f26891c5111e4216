// How FairShare fetches into the cache what its next events will read. It changes no result.
//
// An event reads a chain of records: group, members, flow, hops, resources, users. With thousands of flows each link
// of it misses the cache. Following the chains of many events side by side lets those misses overlap.

#include <algorithm>

#include "engine/fair_share.h"

namespace mpr {

void FairShare::fetch_flows(std::span<const FlowId> flows) const {
  for (const FlowId id : flows) {
    prefetch(&flows_[id]);
    prefetch(&homes_[id]);
    prefetch(&positions_[id]);
  }
  for (const FlowId id : flows) {
    prefetch_hops(flows_[id]);
    fetch_group(homes_[id]);
  }
  for (const FlowId id : flows) {
    for (const Hop& hop : hops_[flows_[id].hops]) prefetch(&resources_[hop.resource]);
    prefetch(groups_[homes_[id]].members.begin());
    groups_by_due_.prefetch_time(homes_[id]);
  }
  for (const FlowId id : flows) {
    for (const Hop& hop : hops_[flows_[id].hops]) {
      const Resource& resource = resources_[hop.resource];
      prefetch(resource.users.end());
      prefetch(resource.users.begin() + hop.position);
      fetch_group(resource.group);
    }
  }
}

inline void FairShare::fetch_group(GroupId id) const {
  prefetch(&groups_[id].level);
  prefetch(&groups_[id].row);
}

void FairShare::list_ending(Seconds limit, Buffer<FlowId>& ending) const {
  const auto add = [&](const auto& node) { ending.push(node.item); };
  capped_.visit_below(limit, add);
  std::span<const GroupId> groups = groups_by_due_.before(limit);
  groups = groups.first(std::min<std::size_t>(groups.size(), 8 * flows_in_a_batch));
  for (const GroupId id : groups) fetch_group(id);
  for (const GroupId id : groups) prefetch(groups_[id].members.begin());
  for (const GroupId id : groups) {
    const Group& group = groups_[id];
    const double reading = group.clock_at(limit);
    if (group.ordered) {
      group.members.visit_below(reading, add);
    } else if (!group.large) {
      for (const auto& member : group.members) {
        if (member.key < reading) add(member);
      }
    }
  }
}

void FairShare::list_activity(FlowId id, Buffer<Activity>& activities) const {
  if (!flows_[id].is_bundle) activities.push(flows_[id].activity);
}

}  // namespace mpr
