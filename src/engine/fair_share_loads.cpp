// The loads that flows put on resources in FairShare, and the rows that sum them up by group.

#include <algorithm>
#include <bit>
#include <cassert>

#include "engine/fair_share.h"

namespace mpr {

using share::Alarm;
using share::RowEntry;
using share::User;

namespace {

/// From this size a group keeps a row. Below it, going through the members is cheaper than keeping the row.
constexpr std::size_t members_for_a_row = 12;

constexpr std::uint32_t hops_in_mask = 32;

/// Adds a watched resource to the alarmed ones at `end` if it has a group, or if `condition` holds; but never twice.
/// This cannot be predicted, so no branch depends on it.
ResourceId* alarm_watched(bool condition, share::Resource& resource, ResourceId id, ResourceId* end) {
  const auto alarm = static_cast<std::size_t>(resource.alarm);
  const std::size_t raises = (alarm + condition) / 2;
  resource.alarm = static_cast<Alarm>(alarm & (raises - 1));
  *end = id;
  return end + raises;
}

}  // namespace

/// Tells watched resources that flows of the group of `home` have gone up by `rise`, to `level`.
class FairShare::LoadShift {
 public:
  LoadShift(FairShare& shares, std::uint32_t most_resources, ResourceId home, double rise, double level)
      : alarms_(shares.alarmed_),
        end_(alarms_.room_for(most_resources)),
        resources_(shares.resources_.data()),
        home_(home == none<ResourceId> ? nullptr : &shares.resources_[home]),
        highest_at_home_(home_ == nullptr ? 0 : home_->highest_foreign),
        rise_(rise),
        level_(level) {}
  LoadShift(const LoadShift&) = delete;
  LoadShift& operator=(const LoadShift&) = delete;
  ~LoadShift() {
    alarms_.end_at(end_);
    if (home_ != nullptr) home_->highest_foreign = highest_at_home_;  // its own members do not count
  }

  void apply(ResourceId id, double weight) {
    Resource& resource = resources_[index_of(id)];
    const double load = resource.load + weight * rise_;
    resource.load = load;
    resource.highest_foreign = std::max(resource.highest_foreign, level_);
    end_ = alarm_watched(load > resource.limit, resource, id, end_);
  }

 private:
  Buffer<ResourceId>& alarms_;
  ResourceId* end_;
  Resource* resources_;
  Resource* home_;
  double highest_at_home_;
  double rise_;
  double level_;
};

template <class Visit>
inline void FairShare::for_watched_hops(const Flow& flow, Visit visit) {
  const std::span hops = hops_of(flow);
  if (hops.size() <= hops_in_mask) [[likely]] {
    for (std::uint32_t bits = flow.watched; bits != 0; bits &= bits - 1) visit(hops[std::countr_zero(bits)]);
    return;
  }
  for (const Hop& hop : hops) {
    if (resources_[hop.resource].watched) visit(hop);
  }
}

inline void FairShare::shift_loads(FlowId id, ResourceId home, double rise, double level) {
  const Flow& flow = flows_[id];
  LoadShift shift(*this, flow.hop_count, home, rise, level);
  for_watched_hops(flow, [&](const Hop& hop) { shift.apply(hop.resource, hop.weight); });
}

/// Adds the flow's watched hops to the row of its group, or with a sign of -1 takes them out.
inline void FairShare::add_to_row(FlowId id, std::int32_t sign) {
  if (homes_[id] == none<ResourceId>) return;
  Group& group = group_of(homes_[id]);
  if (!group.keeps_row) return;
  const Flow& flow = flows_[id];
  RowEntry* end = group.row.room_for(flow.hop_count);
  for_watched_hops(flow, [&](const Hop& hop) { *end++ = {sign * hop.weight, hop.resource, sign}; });
  group.row.end_at(end);
}

inline void FairShare::set_ceiling(Flow& flow, double level) {
  const double ceiling = std::min(flow.cap, level * headroom);
  const double rise = ceiling - std::exchange(flow.ceiling, ceiling);
  Resource* const resources = resources_.data();
  for (const Hop& hop : hops_of(flow)) {
    Resource& resource = resources[index_of(hop.resource)];
    const double reserved = resource.reserved + hop.weight * rise;
    resource.reserved = reserved;
    // One branch, which is seldom taken, rather than two that are hard to predict.
    if (static_cast<unsigned>(resource.alarm) + (reserved > resource.limit) >
        static_cast<unsigned>(Alarm::if_overbooked)) {
      resource.alarm = Alarm::raised;
      alarmed_.push(hop.resource);
    }
  }
}

void FairShare::start(FlowId id) {
  Flow& flow = flows_[id];
  assert(flow.state == Flow::State::prepared);
  changed_ = true;
  const std::span hops = hops_of(flow);
  Resource* const resources = resources_.data();
  double cap = flow.cap;
  std::uint32_t watched = 0;
  std::uint32_t bit = 1;
  auto hop_id = index_of(flow.first_hop);
  for (Hop& hop : hops) {
    Resource& resource = resources[index_of(hop.resource)];
    if (hop.weight * cap > resource.limit) cap = resource.capacity() / hop.weight;
    watched |= bit * resource.watched;
    bit <<= 1;
    hop.position = resource.users.size();
    resource.users.push({hop.weight, id, HopId{hop_id++}});
  }
  flow.cap = cap;
  flow.watched = watched;

  // The flow joins the lowest group on its way, which the repair will most often confirm.
  const Hop* home = nullptr;
  double level = cap;
  for_watched_hops(flow, [&](const Hop& hop) {
    const double met = resources[index_of(hop.resource)].level;
    home = met < level ? &hop : home;
    level = std::min(level, met);
  });
  flow.ceiling = 0;
  set_ceiling(flow, level);
  if (watched != 0 || hops.size() > hops_in_mask)
    shift_loads(id, home == nullptr ? none<ResourceId> : home->resource, level, level);
  if (home == nullptr) return alarmed_.empty() ? settle_at_cap(id) : unsettle(id);
  join(id, home->resource, home->weight);
  add_to_row(id, 1);
}

/// Takes a running flow off its resources, and leaves it prepared with the work that remains.
void FairShare::stop(FlowId id) {
  changed_ = true;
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
  ResourceId* alarmed = alarmed_.room_for(flow.hop_count);
  for_watched_hops(flow, [&](const Hop& hop) {
    Resource& resource = resources[index_of(hop.resource)];
    resource.load -= hop.weight * level;
    alarmed = alarm_watched(is_relaxed(resource), resource, hop.resource, alarmed);
  });
  alarmed_.end_at(alarmed);
  add_to_row(id, -1);
  leave(id);
}

/// Moves a running flow into the group of `home`, where it weighs `weight`; or with none, to its cap.
void FairShare::move(FlowId id, ResourceId home, double weight) {
  Flow& flow = flows_[id];
  const double level = home == none<ResourceId> ? flow.cap : resources_[home].level;
  shift_loads(id, home, level - level_of(id), level);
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
    LoadShift shift(*this, group.row.size(), id, rise, level);
    for (const RowEntry& entry : group.row) shift.apply(entry.resource, entry.weight);
    return;
  }
  for (const auto& member : group.members) shift_loads(member.item, id, rise, level);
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
    flow.watched ^= 1U << (index_of(user.hop) - index_of(flow.first_hop)) % hops_in_mask;
    if (homes_[user.flow] == none<ResourceId>) continue;
    Group& group = group_of(homes_[user.flow]);
    if (!group.keeps_row) continue;
    group.row.push({sign * user.weight, id, sign});
    if (group.row.size() > 2 * group.merged + unmerged_allowance) merge_row(group);
  }
}

}  // namespace mpr
