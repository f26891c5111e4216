// How FairShare restores max-min fairness after flows have come and gone.
//
// Shares are fair when no resource is overloaded, and each group fills its resource at a level that no flow crossing
// it exceeds. A resource that may break this is dirty. Mending one can only dirty those of higher level, as long as
// levels keep their order, so they are taken lowest first.

#include <algorithm>
#include <cmath>

#include "engine/fair_share.h"

namespace mpr {

void FairShare::repair() {
  while (true) {
    for (const ResourceId id : alarmed_) to_repair_.push(urgency_of(resources_[id]), id);
    alarmed_.clear();
    if (to_repair_.empty()) break;
    repair(to_repair_.pop().item);
  }
  update_due_dates();
}

/// A guess at the level that the resource will settle on. A bad guess costs time, and nothing else.
double FairShare::urgency_of(const Resource& resource) const {
  if (resource.group != none<GroupId>) {
    const Group& group = groups_[resource.group];
    return group.members.empty() ? group.highest_foreign : group.level;
  }
  if (resource.direct == none<HopId>) return 0;
  return flows_[hops_[resource.direct].flow].ceiling * resource.capacity / resource.reserved;
}

void FairShare::repair(ResourceId id) {
  Resource& resource = resources_[id];
  const double full = resource.capacity * (1 + rounding);
  if (resource.group == none<GroupId> && resource.reserved > full) watch(id);
  if (resource.group != none<GroupId>) {
    Group& group = groups_[resource.group];
    if (group.members.empty()) {
      if (group.foreign_load > full) share_out(resource.group);
    } else if (const double level = (resource.capacity - group.foreign_load) / group.member_weight;
               group.highest_foreign > level * (1 + rounding)) {
      share_out(resource.group);
    } else {
      set_level(resource.group, level);
    }
    // Any change of load moves a group's level; without members, only an overload matters.
    group.alarm = group.members.empty() ? full : -unbounded;
    if (group.members.empty() && resource.reserved < resource.capacity * relaxed_below) unwatch(resource);
  }
  resource.dirty = false;
}

/// Shares the resource anew among all its flows, and takes those that run faster than that into its group.
void FairShare::share_out(GroupId id) {
  Group& group = groups_[id];
  const Resource& resource = resources_[group.resource];
  rivals_.clear();
  for (const share::ColumnEntry& entry : group.column) {
    const Group& other = groups_[entry.group];
    const share::Crossing& crossing = crossings_[entry.crossing];
    rivals_.push_back({other.level, other.row[crossing.in_row].weight, crossing.first_hop, true});
  }
  for (HopId hop = resource.direct; hop != none<HopId>; hop = hops_[hop].next) {
    rivals_.push_back({flows_[hops_[hop].flow].cap, hops_[hop].weight, hop, false});
  }

  const double level = fair_level(group, resource.capacity);
  double load = 0;
  double highest = 0;
  movers_.clear();
  for (const Rival& rival : rivals_) {
    if (rival.level <= level * (1 + rounding)) {
      load += rival.level * rival.weight;
      highest = std::max(highest, rival.level);
      continue;
    }
    for (HopId hop = rival.first_hop; hop != none<HopId>; hop = rival.whole_list ? hops_[hop].next : none<HopId>) {
      movers_.push_back(hops_[hop].flow);
    }
  }

  if (!movers_.empty()) {
    spread_level(id, level);
    for (const FlowId mover : movers_) move(mover, id);
  }
  group.foreign_load = load;
  group.highest_foreign = highest;
  if (!group.members.empty()) set_level(id, level);
}

/// The level that fills the resource, if the members and the rivals above that level all run at it.
double FairShare::fair_level(const Group& group, double capacity) const {
  double level = 0;
  while (true) {
    double room = capacity;
    double weight = group.member_weight;
    for (const Rival& rival : rivals_) {
      const bool below = rival.level <= level;
      room -= below ? rival.level * rival.weight : 0;
      weight += below ? 0 : rival.weight;
    }
    if (weight == 0) return unbounded;
    const double next = room / weight;
    if (next <= level) return level;
    level = next;
  }
}

/// Gives the members the level that fills their resource, as far as their caps allow.
void FairShare::set_level(GroupId id, double level) {
  Group& group = groups_[id];
  if (level >= group.lowest_ceiling) level = release_capped_members(id, level);
  if (group.members.empty()) return;
  // Without this threshold two groups that tie could hand a rounding error back and forth for ever.
  if (std::abs(level - group.level) > level * (rounding / 10)) spread_level(id, level);
  if (group.level > group.lowest_ceiling || group.level * slack < group.highest_ceiling) adjust_ceilings(group);
}

void FairShare::spread_level(GroupId id, double level) {
  Group& group = groups_[id];
  if (group.members.empty()) {
    group.clock = 0;  // a small reading keeps its precision
    group.lowest_ceiling = unbounded;
    group.highest_ceiling = 0;
  } else {
    group.clock = clock_now(group);
  }
  group.clock_date = now_;
  const double rise = level - std::exchange(group.level, level);
  for (const share::RowEntry& entry : group.row) add_foreign_load(groups_[entry.crossed], entry.weight * rise, level);
  mark_stale(id);
}

/// Lets the members whose cap is under `level` run at that cap. Returns the level left for the others.
double FairShare::release_capped_members(GroupId id, double level) {
  const Group& group = groups_[id];
  while (true) {
    movers_.clear();
    for (const auto& member : group.members) {
      if (flows_[member.item].cap <= level) movers_.push_back(member.item);
    }
    for (const FlowId mover : movers_) move(mover, none<GroupId>);
    if (movers_.empty() || group.members.empty()) return level;
    level = std::max(level, (resources_[group.resource].capacity - group.foreign_load) / group.member_weight);
  }
}

void FairShare::adjust_ceilings(Group& group) {
  group.lowest_ceiling = unbounded;
  group.highest_ceiling = 0;
  for (const auto& member : group.members) {
    Flow& flow = flows_[member.item];
    // All are set afresh, so that the next adjustment is as far off as can be.
    const double ceiling = std::min(flow.cap, group.level * headroom);
    if (const double rise = ceiling - std::exchange(flow.ceiling, ceiling); rise != 0) {
      for (const Hop& hop : hops_of(flow)) reserve(hop, rise);
    }
    group.lowest_ceiling = std::min(group.lowest_ceiling, ceiling);
    group.highest_ceiling = std::max(group.highest_ceiling, ceiling);
  }
}

/// Changes the flow's ceiling if it does not suit `level`, and returns by how much.
double FairShare::fit_ceiling(Flow& flow, double level) {
  if (level <= flow.ceiling && flow.ceiling <= level * slack) return 0;
  const double ceiling = std::min(flow.cap, level * headroom);
  return ceiling - std::exchange(flow.ceiling, ceiling);
}

}  // namespace mpr
