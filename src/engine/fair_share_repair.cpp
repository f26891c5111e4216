// How FairShare restores max-min fairness after flows have come and gone.
//
// Shares are fair when no resource is overloaded, and each group fills its resource at a level that no flow crossing
// it exceeds. A resource that may break this is dirty. Repairing one can only dirty those of higher level, as long as
// levels keep their order, so they are taken lowest first.
//
// Every test allows a margin in load, not in level: a group that takes a small part of its resource has a level
// that rounding blurs far more, and two such groups would trade flows for ever.

#include <algorithm>
#include <cmath>

#include "engine/fair_share.h"

namespace mpr {
namespace {

/// Looking through so many dirty resources costs less than the branches that a heap mispredicts.
constexpr std::uint32_t few_dirty = 24;

/// The flows of so many users are seldom in the cache.
constexpr std::size_t many_users = 256;

/// Of an overloaded resource with no group: the level that it will settle on. A bad guess costs time, and nothing else.
double guess_level(const share::Resource& resource) {
  return resource.highest_foreign * resource.capacity / (resource.capacity - resource.room);
}

}  // namespace

void FairShare::repair() {
  // Exact arithmetic always comes to an end. Should rounding keep a repair going, a wider margin ends it, so that
  // a user gets a result and a notice. It breaks an invariant, so that a test fails.
  const std::uint64_t patience = 1024 + 16 * std::uint64_t{flows_.extent()};
  margin_ = share::rounding;
  for (std::uint64_t left = patience;; --left) {
    const bool are_few = alarmed_.size() <= few_dirty && to_repair_.empty() && tolerance_ == 0;
    if (are_few && alarmed_.empty()) break;
    const ResourceId id = !are_few               ? take_lowest_queued()
                          : alarmed_.size() == 1 ? alarmed_.pop()
                                                 : take_lowest_alarmed();
    if (id == none<ResourceId>) break;
    repair(id);
    if (left > 0) continue;
    ++widened_repairs_;
    margin_ *= 2;
    left = patience;
  }
  update_due_times();
}

/// Also drops those that are no longer overloaded, as the other links of a path are after the repair of one.
inline ResourceId FairShare::take_lowest_alarmed() {
  Resource* const resources = resources_.data();
  const Group* const groups = &groups_[no_group];
  const double margin = margin_;
  ResourceId* end = alarmed_.begin();
  ResourceId* lowest = end;
  double lowest_level = unbounded;
  for (const ResourceId id : alarmed_) {
    Resource& resource = resources[index_of(id)];
    const bool has_group = resource.group != no_group;
    const double least_room = -resource.capacity * margin;
    const bool is_dirty = has_group | (resource.room < least_room);
    const std::array levels = {unbounded, guess_level(resource), groups[index_of(resource.group)].level};
    prefetch(groups[index_of(resource.group)].members.begin());
    const double level = levels[is_dirty + has_group];
    resource.alarm_below = std::array{least_room, -unbounded}[is_dirty];
    lowest = level < lowest_level ? end : lowest;
    lowest_level = std::min(lowest_level, level);
    *end = id;
    end += is_dirty;
  }
  alarmed_.end_at(end);
  return alarmed_.empty() ? none<ResourceId> : std::exchange(*lowest, alarmed_.pop());
}

ResourceId FairShare::take_lowest_queued() {
  for (const ResourceId id : alarmed_) triage(id);
  alarmed_.clear();
  if (!to_repair_.empty()) return to_repair_.pop();
  to_repair_.trim();
  return none<ResourceId>;
}

inline void FairShare::triage(ResourceId id) {
  Resource& resource = resources_[id];
  if (resource.group != no_group) {
    const Group& group = groups_[resource.group];
    prefetch(group.members.begin());
    if (!group.members.empty()) {
      if (tolerance_ == 0 || !put_off(id)) to_repair_.push(group.level, id);
      return;
    }
    disband(id);
  }
  if (resource.room >= -margin_of(resource)) return mark_clean(id);
  if (tolerance_ > 0 && put_off(id)) return;
  prefetch(resource.users.begin());
  to_repair_.push(guess_level(resource), id);
}

inline void FairShare::repair(ResourceId id) {
  Resource& resource = resources_[id];
  const Group& group = groups_[resource.group];
  crowded_effort_ += is_crowded(id) ? resource.users.size() : 0;
  if (group.members.empty()) {
    if (resource.group != no_group) disband(id);
    if (resource.room < -margin_of(resource)) {
      if (!resource.watched || resource.room > -resource.capacity * share::drift) recount(id, true);
      if (resource.room < -margin_of(resource)) share_out(id);
    }
  } else if (resource.highest_foreign * group.home_weight > resource.room + margin_of(resource)) {
    share_out(id);
  } else {
    set_level(id, std::max(resource.room / group.home_weight, resource.highest_foreign));
  }
  mark_clean(id);
}

inline void FairShare::mark_clean(ResourceId id) {
  Resource& resource = resources_[id];
  resource.alarm_below = resource.group == no_group ? -resource.capacity * share::rounding : unbounded;
  if (resource.group != no_group) mark_stale(resource.group);
}

/// Shares the resource anew among all its flows, and takes those that run faster than that into its group.
void FairShare::share_out(ResourceId id) {
  Resource& resource = resources_[id];
  const bool has_group = resource.group != no_group;
  find_competing_flows(resource);
  const double level = fair_level(resource);
  if (!competing_.empty()) {
    Group& group = groups_[resource.group];
    has_group ? spread_level(group, std::min(level, group.lowest_cap)) : form_group(id, level);
    take_in_competing_flows(resource.group);
  }
  if (resource.group != no_group) set_level(id, level);
}

inline void FairShare::take_in_competing_flows(GroupId id) {
  for (const CompetingFlow& flow : competing_) {
    prefetch_hops(flows_[flow.user.flow]);
    prefetch(&positions_[flow.user.flow]);
  }
  for (const CompetingFlow& flow : competing_) {
    if (constexpr int ahead = 4; competing_.end() - &flow > ahead) {
      const FlowId soon = (&flow)[ahead].user.flow;
      const Heap<FlowId>& members = groups_[homes_[soon]].members;
      if (!members.empty()) prefetch(&members[positions_[soon]]);
    }
    move(flow.user.flow, id, flow.user.hop - flows_[flow.user.flow].hops.first);
  }
}

/// The users above a level, with their records on the way into the cache. Raises `highest` to that of the others.
[[gnu::noinline]] std::span<const share::User> FairShare::users_above(const Resource& resource, double least,
                                                                      double& highest) {
  share::User* end = fast_users_.room_for(resource.users.size());
  double highest_left = highest;
  for (const share::User& user : resource.users) {
    const double level = groups_[homes_[user.flow]].level;
    *end = user;
    end += level > least;
    highest_left = std::max(highest_left, level > least ? 0 : level);
  }
  highest = highest_left;
  const std::span users(fast_users_.begin(), end);
  for (const share::User& user : users) prefetch(&flows_[user.flow]);
  return users;
}

/// Lists the flows outside the group that may be too fast. Any of them, slowed to the level of the members, give a
/// lower bound on the new level; so the bound rises on the way, and spares most flows a closer look.
inline void FairShare::find_competing_flows(Resource& resource) {
  competing_.clear();
  CompetingFlow* end = competing_.room_for(resource.users.size());
  const Group* const groups = &groups_[no_group];
  const GroupId* const homes = homes_.data();
  Group& own = groups_[resource.group];
  double room = resource.room + margin_of(resource);
  double weight = own.home_weight;
  double least = resource.group == no_group ? 0 : std::max(0.0, room / weight);
  double highest = 0;
  // Members count as standing still for the moment, which spares the loop a branch.
  const double own_level = std::exchange(own.level, resource.group == no_group ? unbounded : 0);
  std::span<const share::User> users(resource.users.begin(), resource.users.end());
  if (users.size() >= many_users) [[unlikely]]
    users = users_above(resource, least, highest);
  for (const share::User& user : users) {
    if (const double level = groups[index_of(homes[index_of(user.flow)])].level; level <= least) {
      highest = std::max(highest, level);
      continue;
    }
    const CompetingFlow flow = *end++ = {level_of(user.flow), weight_of(user), user};
    room += flow.level * flow.weight;
    weight += flow.weight;
    least = std::max(least, room / weight);
  }
  own.level = own_level;
  resource.highest_foreign = highest;
  competing_.end_at(end);
}

/// The level that fills the resource, if its members and the competing flows above that level all run at it. Keeps only
/// those.
inline double FairShare::fair_level(Resource& resource) {
  const double member_weight = groups_[resource.group].home_weight;
  double highest = resource.highest_foreign;
  while (true) {
    double room = resource.room;
    double weight = member_weight;
    double slowest = unbounded;
    for (const CompetingFlow& flow : competing_) {
      room += flow.level * flow.weight;
      weight += flow.weight;
      slowest = std::min(slowest, flow.level);
    }
    const double too_fast = (room + margin_of(resource)) / weight;
    if (slowest > too_fast || competing_.empty()) {
      resource.highest_foreign = highest;
      return std::max(room / weight, highest);
    }
    CompetingFlow* end = competing_.begin();
    for (const CompetingFlow flow : competing_) {
      *end = flow;
      end += flow.level > too_fast;
      highest = std::max(highest, flow.level > too_fast ? 0 : flow.level);
    }
    competing_.end_at(end);
  }
}

/// Gives the members the level that fills their resource, as far as their caps allow.
void FairShare::set_level(ResourceId id, double level) {
  const Resource& resource = resources_[id];
  Group& group = groups_[resource.group];
  if (level >= group.lowest_cap) {
    level = release_capped_members(resource, level);
    if (group.members.empty()) return disband(id);
  }
  if (std::abs(level - group.level) * group.home_weight > margin_of(resource) / 8) spread_level(group, level);
}

/// Lets the members whose cap is under `level` run at that cap. Returns the level left for the others.
double FairShare::release_capped_members(const Resource& resource, double level) {
  Group& group = groups_[resource.group];
  while (true) {
    movers_.clear();
    FlowId* end = movers_.room_for(group.members.size());
    double lowest_cap = unbounded;
    for (const auto& member : group.members) {
      const double cap = flows_[member.item].cap;
      *end = member.item;
      end += cap <= level;
      lowest_cap = std::min(lowest_cap, cap <= level ? unbounded : cap);
    }
    movers_.end_at(end);
    group.lowest_cap = lowest_cap;
    for (const FlowId mover : movers_) move(mover, no_group, 0);
    if (movers_.empty() || group.members.empty()) return level;
    level = std::max(level, resource.room / group.home_weight);
    if (level < lowest_cap) return level;
  }
}

void FairShare::form_group(ResourceId id, double level) {
  Resource& resource = resources_[id];
  resource.group = groups_.take();
  groups_by_due_.prefetch_time(resource.group);
  Group& group = groups_[resource.group];
  group.home = id;
  group.level = group.ceiling = level;
  group.clock = 0;
  group.clock_time = now_;
  group.home_weight = 0;
  group.lowest_cap = group.first_end = unbounded;
  group.large = group.ordered = false;
  group.level_changes = 0;
  group.row.clear();
  if (bottlenecks_.enabled()) bottlenecks_.count(id, 1, now_);
}

inline void FairShare::disband(ResourceId id) {
  Resource& resource = resources_[id];
  if (bottlenecks_.enabled()) bottlenecks_.count(id, -1, now_);
  mark_stale(resource.group);
  groups_.release(std::exchange(resource.group, no_group));
}

}  // namespace mpr
