// What holds of FairShare's records whenever shares are settled. Builds with assertions check it as they go.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "engine/fair_share.h"

namespace mpr {

using share::drift;

std::string FairShare::broken_invariant() const {
  if (widened_repairs_ > 0) return "a repair did not converge";
  for (std::uint32_t index = 0; index < resources_.size(); ++index) {
    const std::string_view fault = broken_invariant_of(ResourceId{index});
    if (!fault.empty()) return fmt::format("resource {} {}", index, fault);
  }
  for (std::uint32_t index = 0; index < flows_.extent(); ++index) {
    const std::string_view fault = broken_invariant_of(FlowId{index});
    if (!fault.empty()) return fmt::format("flow {} {}", index, fault);
  }
  return {};
}

/// With each flow either at its cap or in a group, the last three tests are the definition of max-min fairness.
std::string_view FairShare::broken_invariant_of(ResourceId id) const {
  const Resource& resource = resources_[id];
  const bool has_group = resource.group != no_group;
  double load = 0;
  double counted = 0;
  double highest = 0;
  double home_weight = 0;
  for (const share::User& user : resource.users) {
    const Hop& hop = hops_.data()[user.hop];
    if (hop.resource != id || &resource.users[hop.position] != &user) return "lists a user that is elsewhere";
    const double level = level_of(user.flow);
    const double weight = weight_of(user);
    load += weight * level;
    if (has_group && homes_[user.flow] == resource.group) {
      home_weight += weight;
    } else {
      counted +=
          weight * (resource.watched ? level : std::min(flows_[user.flow].cap, groups_[homes_[user.flow]].ceiling));
      highest = std::max(highest, level);
    }
  }
  const double margin = resource.capacity * drift;
  if (std::abs(resource.capacity - counted - resource.room) > margin) return "has miscounted its room";
  if (resource.waits) return spending_rate(resource) > allowances_[id].rate + drift ? "spends more than it books" : "";
  if (resource.is_dirty()) return "is still dirty";
  if (!resource.watched && (has_group || resource.room < -margin)) return "should be watched";
  if (load > resource.capacity + margin) return "is overloaded";
  if (!has_group) return {};
  if (load < resource.capacity - margin) return "holds flows back, but is not full";
  if ((highest - groups_[resource.group].level) * home_weight > margin) return "lets a flow run faster than its group";
  return {};
}

std::string_view FairShare::broken_invariant_of(FlowId id) const {
  const Flow& flow = flows_[id];
  if (!is_running(id)) return {};
  if (flow.state == Flow::State::in_matrix) return has_users() ? "is in the matrix while others are not" : "";
  if (flow.scale != scale_of_one(flow) * twins_in(id)) return "does not weigh as much as its twins";
  if (flow.state == Flow::State::capped) {
    return homes_[id] == no_group && capped_[positions_[id]].item == id ? "" : "is not among the capped flows";
  }
  if (flow.state != Flow::State::member) return "is unsettled";
  const Group& group = groups_[homes_[id]];
  if (resources_[hops_[flow.hops][flow.home_hop].resource].group != homes_[id]) return "is in another's group";
  if (group.members[positions_[id]].item != id) return "is not among the members of its group";
  if (group.level > group.ceiling) return "runs above its ceiling";
  if (group.lowest_cap > flow.cap) return "has a cap that its group does not know";
  if (group.level > flow.cap * (1 + drift)) return "is counted above its cap";
  return group.members[positions_[id]].key < group.first_end ? "would end before its group is due" : "";
}

/// A large system is checked less often, so that the checks cost each change a constant.
bool FairShare::passes_spot_check() {
  constexpr std::size_t records_for_each_settle = 32;
  if (settles_until_check_-- > 0) return true;
  settles_until_check_ = (flows_.extent() + resources_.size()) / records_for_each_settle;
  const std::string fault = broken_invariant();
  if (!fault.empty()) fmt::print(stderr, "at {} s, {}\n", now_, fault);
  return fault.empty();
}

}  // namespace mpr
