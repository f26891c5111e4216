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
    for (const ResourceId id : alarmed_) triage(id);
    alarmed_.clear();
    if (to_repair_.empty()) break;
    repair(to_repair_.pop().item);
  }
  update_due_dates();
}

/// Queues the resource by a guess at the level that it will settle on. A bad guess costs time, and nothing else.
inline void FairShare::triage(ResourceId id) {
  Resource& resource = resources_[id];
  disband_if_empty(resource);
  if (resource.group != none<GroupId>) return to_repair_.push(resource.level, id);
  if (!is_overloaded(resource)) return calm(id);
  const double ceiling = flows_[resource.users[0].flow].ceiling;
  to_repair_.push(resource.watched ? resource.highest_foreign : ceiling * resource.limit / resource.reserved, id);
}

inline void FairShare::repair(ResourceId id) {
  Resource& resource = resources_[id];
  disband_if_empty(resource);
  if (resource.group == none<GroupId>) {
    if (is_overloaded(resource)) share_out(id, 0);
  } else if (const double level = filling_level(resource); resource.highest_foreign > level * (1 + rounding)) {
    share_out(id, std::max(level, 0.0));
  } else {
    set_level(id, level);
  }
  calm(id);
}

inline void FairShare::calm(ResourceId id) {
  Resource& resource = resources_[id];
  if (resource.group != none<GroupId>) {
    resource.alarm = share::Alarm::on_any_change;
    return mark_stale(resource.group);
  }
  if (resource.watched && is_relaxed(resource)) set_watched(id, false);
  resource.alarm = resource.watched ? share::Alarm::if_overloaded : share::Alarm::if_overbooked;
}

/// Shares the resource anew among all its flows, and takes those that run faster than that into its group.
/// The new level is known to be no lower than `least`.
void FairShare::share_out(ResourceId id, double least) {
  Resource& resource = resources_[id];
  find_rivals(id, least);
  const double level =
      resource.group != none<GroupId> || resource.load > resource.limit ? fair_level(resource, least) : unbounded;
  if (!resource.watched) set_watched(id, true);
  bool ready = false;
  for (const Rival& rival : rivals_) {
    if (rival.level <= level * (1 + rounding)) {
      resource.highest_foreign = std::max(resource.highest_foreign, rival.level);
      continue;
    }
    if (!std::exchange(ready, true)) resource.group == none<GroupId> ? form_group(id, level) : spread_level(id, level);
    move(rival.flow, id, rival.weight);
  }
  if (resource.group != none<GroupId>) set_level(id, level);
}

/// Lists the flows outside the group that run above `least`, and counts the resource's load afresh.
inline void FairShare::find_rivals(ResourceId id, double least) {
  Resource& resource = resources_[id];
  rivals_.clear();
  Rival* end = rivals_.room_for(resource.users.size());
  // Members count as standing still for the moment, which spares the loop a branch.
  const double own_level = std::exchange(resource.level, 0);
  double load = resource.group == none<GroupId> ? 0 : own_level * groups_[resource.group].home_weight;
  double highest = 0;
  for (const share::User& user : resource.users) {
    const double level = level_of(user.flow);
    load += level * user.weight;
    if (level > least) {
      *end++ = {level, user.weight, user.flow};
    } else {
      highest = std::max(highest, level);
    }
  }
  rivals_.end_at(end);
  resource.level = own_level;
  resource.load = load;
  resource.highest_foreign = highest;
}

/// The level that fills the resource, if its members and the rivals above that level all run at it.
inline double FairShare::fair_level(Resource& resource, double least) {
  const bool has_group = resource.group != none<GroupId>;
  const double member_weight = has_group ? groups_[resource.group].home_weight : 0;
  const double room_for_members =
      resource.capacity() - resource.load + (has_group ? member_weight * resource.level : 0);
  for (double level = least;;) {
    double room = room_for_members;
    double weight = member_weight;
    double next_rival = unbounded;
    for (const Rival& rival : rivals_) {
      if (rival.level <= level) continue;
      room += rival.level * rival.weight;
      weight += rival.weight;
      next_rival = std::min(next_rival, rival.level);
    }
    if (weight == 0) return unbounded;
    level = std::max(level, room / weight);
    if (level < next_rival) return level;
  }
}

/// The level at which the group fills its resource, if no other flow changes.
inline double FairShare::filling_level(const Resource& resource) const {
  return resource.level + (resource.capacity() - resource.load) / groups_[resource.group].home_weight;
}

/// Gives the members the level that fills their resource, as far as their caps allow.
void FairShare::set_level(ResourceId id, double level) {
  Resource& resource = resources_[id];
  Group& group = groups_[resource.group];
  if (level >= group.lowest_ceiling) level = release_capped_members(resource, level);
  if (group.members.empty()) return disband_if_empty(resource);
  // Without this threshold two groups that tie could hand a rounding error back and forth for ever.
  if (std::abs(level - resource.level) > level * (rounding / 10)) spread_level(id, level);
  if (resource.level > group.lowest_ceiling || resource.level * slack < group.highest_ceiling) {
    adjust_ceilings(group, resource.level);
  }
}

/// Lets the members whose cap is under `level` run at that cap. Returns the level left for the others.
double FairShare::release_capped_members(const Resource& resource, double level) {
  const Group& group = groups_[resource.group];
  while (true) {
    movers_.clear();
    for (const auto& member : group.members) {
      if (flows_[member.item].cap <= level) movers_.push(member.item);
    }
    for (const FlowId mover : movers_) move(mover, none<ResourceId>, 0);
    if (movers_.empty() || group.members.empty()) return level;
    level = std::max(level, filling_level(resource));
  }
}

void FairShare::form_group(ResourceId id, double level) {
  Resource& resource = resources_[id];
  resource.group = groups_.take();
  resource.level = level;
  Group& group = groups_[resource.group];
  group.resource = id;
  group.clock = 0;
  group.clock_date = now_;
  group.lowest_ceiling = unbounded;
  group.highest_ceiling = 0;
  group.home_weight = 0;
  group.keeps_row = false;
  group.row.clear();
  group.merged = 0;
}

inline void FairShare::disband_if_empty(Resource& resource) {
  if (resource.group == none<GroupId> || !groups_[resource.group].members.empty()) return;
  mark_stale(resource.group);
  groups_.release(std::exchange(resource.group, none<GroupId>));
  resource.level = unbounded;
}

}  // namespace mpr
