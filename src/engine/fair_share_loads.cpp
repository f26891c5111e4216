// The loads that flows put on resources in FairShare, and the rows that sum them up by group.

#include <algorithm>
#include <cassert>

#include "engine/fair_share.h"

namespace mpr {

using share::RowEntry;
using share::User;

namespace {

/// From this size a group keeps a row. Below it, going through the members is cheaper than keeping the row.
constexpr std::size_t members_for_a_row = 12;

}  // namespace

/// The flows of `entries` that belong to `home` have gone up by `rise`, to `level`.
/// Whether a resource needs a repair cannot be predicted, so it is decided without a branch.
template <class Entry>
inline void FairShare::shift_loads(std::span<Entry> entries, ResourceId home, double rise, double level) {
  Resource* const resources = resources_.data();
  ResourceId* alarmed = alarmed_.room_for(static_cast<std::uint32_t>(entries.size()));
  for (const Entry& entry : entries) {
    const ResourceId id = entry.resource;
    Resource& resource = resources[index_of(id)];
    resource.load += entry.weight * rise;
    resource.highest_foreign = std::max(resource.highest_foreign, id == home ? 0 : level);
    const bool alarming = (resource.group != none<GroupId>) | (resource.load > resource.limit);
    *alarmed = id;
    alarmed += alarming & !resource.dirty;
    resource.dirty |= alarming;
  }
  alarmed_.end_at(alarmed);
}

inline void FairShare::raise_alarm(ResourceId id) {
  if (!std::exchange(resources_[id].dirty, true)) alarmed_.push(id);
}

/// Adds the flow's watched hops to the row of its group, or with a sign of -1 takes them out.
inline void FairShare::add_to_row(FlowId id, std::int32_t sign) {
  if (homes_[id] == none<ResourceId>) return;
  Group& group = group_of(homes_[id]);
  if (!group.keeps_row) return;
  const Flow& flow = flows_[id];
  RowEntry* end = group.row.room_for(flow.watched_count);
  for (const Hop& hop : watched_hops_of(flow)) *end++ = {sign * hop.weight, hop.resource, sign};
  group.row.end_at(end);
}

inline void FairShare::set_ceiling(Flow& flow, double level) {
  const double ceiling = std::min(flow.cap, level * headroom);
  const double rise = ceiling - std::exchange(flow.ceiling, ceiling);
  Resource* const resources = resources_.data();
  for (const Hop& hop : hops_of(flow)) {
    Resource& resource = resources[index_of(hop.resource)];
    resource.reserved += hop.weight * rise;
    if ((resource.reserved > resource.limit) & !resource.watched) raise_alarm(hop.resource);
  }
}

void FairShare::start(FlowId id) {
  Flow& flow = flows_[id];
  assert(flow.state == Flow::State::prepared);
  const std::span hops = hops_of(flow);
  Resource* const resources = resources_.data();
  double cap = flow.cap;
  std::uint32_t watched_count = 0;
  for (Hop& hop : hops) {
    const Resource& resource = resources[index_of(hop.resource)];
    if (hop.weight * cap > resource.limit) cap = resource.capacity() / hop.weight;
    if (resource.watched) std::swap(hop, hops[watched_count++]);
  }
  flow.cap = cap;
  flow.watched_count = watched_count;

  // The flow joins the lowest group on its way, which the repair will most often confirm.
  const Hop* home = nullptr;
  double level = cap;
  for (const Hop& hop : hops.first(watched_count)) {
    const double met = resources[index_of(hop.resource)].level;
    home = met < level ? &hop : home;
    level = std::min(level, met);
  }
  const double ceiling = std::min(cap, level * headroom);
  flow.ceiling = ceiling;
  auto hop_id = index_of(flow.first_hop);
  for (Hop& hop : hops) {
    Resource& resource = resources[index_of(hop.resource)];
    hop.position = resource.users.size();
    resource.users.push({hop.weight, id, HopId{hop_id++}});
    resource.reserved += hop.weight * ceiling;
    if ((resource.reserved > resource.limit) & !resource.watched) raise_alarm(hop.resource);
  }
  if (home == nullptr) {
    unsettle(id);
  } else {
    join(id, home->resource, home->weight);
  }
  if (watched_count == 0) return;
  shift_loads(watched_hops_of(flow), homes_[id], level, level);
  add_to_row(id, 1);
}

/// Takes a running flow off its resources, and leaves it prepared with the work that remains.
void FairShare::stop(FlowId id) {
  Flow& flow = flows_[id];
  const double ceiling = flow.ceiling;
  Resource* const resources = resources_.data();
  Hop* const all_hops = hops_.begin();
  for (const Hop& hop : hops_of(flow)) {
    Resource& resource = resources[index_of(hop.resource)];
    const User last = resource.users.pop();
    resource.users[hop.position] = last;
    all_hops[index_of(last.hop)].position = hop.position;
    // An idle resource forgets its rounding errors.
    resource.reserved = (resource.reserved - hop.weight * ceiling) * std::min(resource.users.size(), 1U);
  }
  const double level = level_of(id);
  for (const Hop& hop : watched_hops_of(flow)) {
    Resource& resource = resources[index_of(hop.resource)];
    resource.load -= hop.weight * level;
    if ((resource.group != none<GroupId>) | is_relaxed(resource)) raise_alarm(hop.resource);
  }
  add_to_row(id, -1);
  leave(id);
}

/// Moves a running flow into the group of `home`, where it weighs `weight`; or with none, to its cap.
void FairShare::move(FlowId id, ResourceId home, double weight) {
  Flow& flow = flows_[id];
  const double level = home == none<ResourceId> ? flow.cap : resources_[home].level;
  shift_loads(watched_hops_of(flow), home, level - level_of(id), level);
  if (level > flow.ceiling || level * slack < flow.ceiling) set_ceiling(flow, level);
  add_to_row(id, -1);
  leave(id);
  if (home == none<ResourceId>) return unsettle(id);
  join(id, home, weight);
  add_to_row(id, 1);
}

/// Gives the resource's group a new level, and tells the watched resources that its members cross.
void FairShare::spread_level(ResourceId id, double level) {
  Group& group = group_of(id);
  group.clock = clock_now(group);
  group.clock_date = now_;
  const double rise = level - std::exchange(resources_[id].level, level);
  if (!group.keeps_row && group.members.size() >= members_for_a_row) {
    group.keeps_row = true;
    for (const auto& member : group.members) add_to_row(member.item, 1);
  }
  if (group.keeps_row) {
    merge_row(group);
    return shift_loads(std::span(group.row), id, rise, level);
  }
  for (const auto& member : group.members) shift_loads(watched_hops_of(flows_[member.item]), id, rise, level);
}

/// All are set afresh, so that the next adjustment is as far off as can be.
void FairShare::adjust_ceilings(Group& group, double level) {
  group.lowest_ceiling = unbounded;
  group.highest_ceiling = 0;
  for (const auto& member : group.members) {
    Flow& flow = flows_[member.item];
    set_ceiling(flow, level);
    group.lowest_ceiling = std::min(group.lowest_ceiling, flow.ceiling);
    group.highest_ceiling = std::max(group.highest_ceiling, flow.ceiling);
  }
}

/// Leaves one entry for each resource that members cross. `place_in_row_` is never cleared: a place counts only if
/// the entry there is the resource's.
void FairShare::merge_row(Group& group) {
  if (group.merged == group.row.size()) return;
  RowEntry* const row = group.row.begin();
  std::uint32_t* const places = place_in_row_.data();
  std::uint32_t count = group.merged;
  for (std::uint32_t place = 0; place < count; ++place) places[index_of(row[place].resource)] = place;
  for (const RowEntry entry : std::span(row + count, group.row.end())) {
    std::uint32_t& place = places[index_of(entry.resource)];
    if (place < count && row[place].resource == entry.resource) {
      row[place].weight += entry.weight;
      row[place].members += entry.members;
    } else {
      place = count++;
      row[place] = entry;
    }
  }
  group.row.end_at(std::remove_if(row, row + count, [](const RowEntry& entry) { return entry.members == 0; }));
  group.merged = group.row.size();
}

void FairShare::set_watched(ResourceId id, bool watched) {
  constexpr std::uint32_t unmerged_allowance = 64;
  resources_[id].watched = watched;
  const std::int32_t sign = watched ? 1 : -1;
  for (const User& user : resources_[id].users) {
    Flow& flow = flows_[user.flow];
    swap_hops(user.hop, HopId{index_of(flow.first_hop) + (watched ? flow.watched_count++ : --flow.watched_count)});
    if (homes_[user.flow] == none<ResourceId>) continue;
    Group& group = group_of(homes_[user.flow]);
    if (!group.keeps_row) continue;
    group.row.push({sign * user.weight, id, sign});
    if (group.row.size() > 2 * group.merged + unmerged_allowance) merge_row(group);
  }
}

inline void FairShare::swap_hops(HopId a, HopId b) {
  std::swap(hops_[index_of(a)], hops_[index_of(b)]);
  for (const HopId id : {a, b}) {
    const Hop& hop = hops_[index_of(id)];
    resources_[hop.resource].users[hop.position].hop = id;
  }
}

}  // namespace mpr
