// The loads that flows put on resources in FairShare, and the rows that sum them up by group.

#include <algorithm>
#include <array>
#include <cassert>

#include "engine/fair_share.h"

namespace mpr {

using share::User;

namespace {

/// So many changes of level cost about as much as a row, which a group that soon settles never needs.
constexpr std::uint32_t levels_before_a_row = 12;

/// After so many changes of level, a large group looks for resources that it need no longer tell.
constexpr std::uint32_t levels_between_reviews = 32;

}  // namespace

/// Changes the loads on resources, and lists those that this makes dirty.
class FairShare::Loads {
 public:
  /// For flows that now run at `level`.
  Loads(FairShare& shares, double level = 0) : shares_(shares), resources_(shares.resources_.data()), level_(level) {}

  Resource& operator[](ResourceId id) const { return resources_[index_of(id)]; }

  [[gnu::always_inline]] void add(ResourceId id, double load) const {
    Resource& resource = (*this)[id];
    resource.highest_foreign = resource.highest_foreign > level_ ? resource.highest_foreign : level_;
    change(id, load);
  }
  /// Where no flow has become faster.
  [[gnu::always_inline]] void change(ResourceId id, double load) const {
    Resource& resource = (*this)[id];
    resource.room -= load;
    if (resource.room < resource.alarm_below) [[unlikely]]
      shares_.alarm(id, resource);
  }

 private:
  FairShare& shares_;
  Resource* resources_;
  double level_;
};

/// Adds a flow's hops to the row of a large group, or with a sign of -1 takes them out.
class FairShare::RowChange {
 public:
  RowChange(Group& group, const Flow& flow, double scale, std::int32_t sign)
      : changes_(group.row.changes()),
        end_(changes_.room_for(flow.hops.size)),
        scale_(sign * scale),
        home_(group.home),
        sign_(sign) {}
  RowChange(const RowChange&) = delete;
  RowChange& operator=(const RowChange&) = delete;
  ~RowChange() { changes_.end_at(end_); }

  void add(ResourceId id, const Resource& resource, double weight) {
    *end_ = {weight * scale_, id, sign_};
    end_ += resource.watched & (id != home_);
  }

 private:
  Buffer<share::Row::Entry>& changes_;
  share::Row::Entry* end_;
  double scale_;
  ResourceId home_;
  std::int32_t sign_;
};

void FairShare::add_to_row(Group& group, const Flow& flow, double scale, std::int32_t sign) {
  if (group.row.wants_merging()) group.row.merge(place_in_row_);
  RowChange row(group, flow, scale, sign);
  const Resource* const resources = resources_.data();
  const double* weight = flow.weights;
  for (const Hop& hop : hops_[flow.hops]) row.add(hop.resource, resources[index_of(hop.resource)], *weight++);
}

/// Takes the flow out of its group or off its cap, and works out what it has left to do.
/// Returns that group, by whose levels it is now counted on all its resources. Its row still has the flow.
[[gnu::always_inline]] inline share::Group& FairShare::leave(FlowId id) {
  Flow& flow = flows_[id];
  const std::uint32_t position = positions_[id];
  if (flow.state == Flow::State::member) {
    if (tolerance_ > 0) mark_stale(homes_[id]);  // as the repair of its home may wait
    Group& group = groups_[std::exchange(homes_[id], no_group)];
    const double end = group.members[position].key;
    flow.work = std::max(0.0, end - group.clock_at(now_));
    group.first_end = end > group.first_end ? group.first_end : Group::not_known;
    const double weight = flow.weight_at(flow.home_hop);
    group.home_weight -= weight;
    Resource& home = resources_[group.home];
    alarm_if_clean(group.home, home);
    home.room -= weight * group.level;
    group.ordered ? group.members.erase(position, track_flows())
                  : group.members.erase_unordered(position, track_flows());
    return group;
  }
  if (flow.state == Flow::State::capped) {
    if (flow.cap > 0) flow.work = std::max(0.0, (capped_[position].key - now_) * flow.cap);
    capped_.erase(position, track_flows());
    if (bottlenecks_.enabled()) count_as_capped(flow, -1);
  }
  return groups_[no_group];
}

/// Puts a flow that has left `from` into the group at one of its hops; or with no group, at its cap.
/// Its resources still count it with the scale `before`, which is 0 if it is new.
[[gnu::always_inline]] inline void FairShare::enter(FlowId id, Group& from, double before, GroupId home,
                                                    std::uint32_t hop) {
  Flow& flow = flows_[id];
  Group& group = groups_[home];
  const double old_share = before * std::min(flow.cap, from.level);
  const double level = std::min(flow.cap, group.level);
  const double more = flow.scale * level - old_share;
  // The home is told too, which spares the loops a branch, and then forgets it.
  Resource& at_home = resources_[group.home];
  const double room_at_home = at_home.room;
  const double highest_at_home = at_home.highest_foreign;
  const double* weight = flow.weights;
  if (from.large | group.large) {
    const std::array by_watch = {
        flow.scale * std::min(flow.cap, group.ceiling) - before * std::min(flow.cap, from.ceiling), more};
    if (from.large) add_to_row(from, flow, before, -1);
    const Loads loads(*this, level);
    if (group.large) {
      if (group.row.wants_merging()) group.row.merge(place_in_row_);
      RowChange row(group, flow, flow.scale, 1);
      for (const Hop each : hops_[flow.hops]) {
        row.add(each.resource, loads[each.resource], *weight);
        loads.add(each.resource, *weight++ * by_watch[loads[each.resource].watched]);
      }
    } else {
      for (const Hop each : hops_[flow.hops])
        loads.add(each.resource, *weight++ * by_watch[loads[each.resource].watched]);
    }
  } else {
    for (const Loads loads(*this, level); const Hop& each : hops_[flow.hops])
      loads.add(each.resource, *weight++ * more);
  }
  if (home == no_group) return alarmed_.empty() ? settle_at_cap(id) : unsettle(id);
  at_home.room = room_at_home + flow.weights[hop] * old_share;
  at_home.highest_foreign = highest_at_home;

  homes_[id] = home;
  flow.state = Flow::State::member;
  flow.home_hop = hop;
  group.home_weight += flow.weight_at(hop);
  group.lowest_cap = std::min(group.lowest_cap, flow.cap);
  const double end = group.clock_at(now_) + flow.work;
  group.first_end = std::min(group.first_end, end);
  group.ordered ? group.members.push(end, id, track_flows()) : group.members.push_unordered(end, id, track_flows());
}

/// Lists the flow among the users of its resources, and finds the hop with the lowest group below its cap, if any.
/// Returns false if it had to make room instead: a call within the loop would push it out of the registers.
[[gnu::always_inline]] inline bool FairShare::enrol(FlowId id, std::uint32_t& home_hop) {
  const Flow& flow = flows_[id];
  Resource* const resources = resources_.data();
  const Group* const groups = &groups_[no_group];
  Hop* const hops = hops_.data();
  const std::uint32_t first = flow.hops.first;
  std::uint32_t lowest = first;
  double level = unbounded;
  for (std::uint32_t hop = first, end = first + flow.hops.size; hop < end; ++hop) {
    Resource& resource = resources[index_of(hops[hop].resource)];
    if (resource.users.is_full()) [[unlikely]] {
      make_room_for_user(id, hop - first);
      return false;
    }
    const std::uint32_t position = resource.users.size();
    resource.users.resize_in_room(position + 1);
    resource.users[position] = {id, hop};
    hops[hop].position = position;
    const double met = groups[index_of(resource.group)].level;
    lowest = met < level ? hop : lowest;
    level = std::min(level, met);
  }
  home_hop = level < flow.cap ? lowest - first : none<std::uint32_t>;
  return true;
}

[[gnu::noinline]] void FairShare::make_room_for_user(FlowId id, std::uint32_t hops_enrolled) {
  constexpr std::uint32_t first_users = 4;
  const std::span hops = hops_[flows_[id].hops];
  for (const Hop& hop : hops.first(hops_enrolled)) resources_[hop.resource].users.pop();
  for (const Hop& hop : hops) {
    Buffer<User>& users = resources_[hop.resource].users;
    if (users.empty() && users.is_full()) ever_used_.push(hop.resource);
    users.room_for(users.empty() ? first_users : 1);
  }
}

/// Puts a prepared flow on its resources. It joins the lowest group on its way, which the repair will most often
/// confirm.
void FairShare::run(FlowId id) {
  assert(flows_[id].state == Flow::State::prepared);
  changed_ = true;
  std::uint32_t hop = 0;
  while (!enrol(id, hop)) continue;
  const GroupId home = hop == none<std::uint32_t> ? no_group : resources_[hops_[flows_[id].hops][hop].resource].group;
  if (home != no_group) alarm_if_clean(groups_[home].home, resources_[groups_[home].home]);
  enter(id, groups_[no_group], 0, home, hop);
}

/// Takes a running flow off its resources, and leaves it prepared with the work that remains.
void FairShare::stop(FlowId id) {
  changed_ = true;
  Flow& flow = flows_[id];
  Group& group = leave(id);
  flow.state = Flow::State::prepared;
  if (group.large) add_to_row(group, flow, flow.scale, -1);
  const std::array by_watch = {-flow.scale * std::min(flow.cap, group.ceiling),
                               -flow.scale * std::min(flow.cap, group.level)};
  const Loads loads(*this);
  Hop* const all_hops = hops_.data();
  const double* weight = flow.weights;
  for (const Hop hop : hops_[flow.hops]) {
    Resource& resource = loads[hop.resource];
    const User last = resource.users.pop();
    resource.users[hop.position] = last;
    all_hops[last.hop].position = hop.position;
    loads.change(hop.resource, *weight++ * by_watch[resource.watched]);
  }
}

/// Gives a bundle's flow the weight and the work of its present twins. It keeps its level and its group.
void FairShare::reweigh(FlowId id, const share::Bundle& bundle) {
  changed_ = true;
  Flow& flow = flows_[id];
  const GroupId home = homes_[id];
  Group& group = leave(id);
  flow.work = bundle.twins.top_key() - bundle.clock;
  enter(id, group, std::exchange(flow.scale, bundle.twin_scale * bundle.twins.size()), home, flow.home_hop);
}

/// Moves a running flow into the group at one of its hops; or with no group, to its cap.
void FairShare::move(FlowId id, GroupId home, std::uint32_t hop) {
  enter(id, leave(id), flows_[id].scale, home, hop);
  if (waiting_count_ > 0) review_waits_on_path(id);
}

/// Gives the group a new level, and tells the resources that its members cross. Its home must be dirty.
void FairShare::spread_level(Group& group, double level) {
  group.clock = group.clock_at(now_);
  group.clock_time = now_;
  const double rise = level - std::exchange(group.level, level);
  // The home is told too, which spares the loops a branch, and then forgets it.
  Resource& home = resources_[group.home];
  const double room = home.room;
  const double highest_foreign = home.highest_foreign;
  if (group.large || (may_be_large(group) && ++group.level_changes == levels_before_a_row)) {
    spread_by_row(group, rise);
  } else {
    group.ceiling = level;
    const Loads loads(*this, level);
    const Flow* const flows = &flows_[FlowId{}];
    const Hop* const hops = hops_.data();
    prefetch_members(group);
    const auto tell = [&](auto of_load) {
      for (const auto& member : group.members) {
        const Flow& flow = flows[index_of(member.item)];
        const double more = flow.scale * rise;
        const double* weight = flow.weights;
        for (const Hop hop : std::span(hops + flow.hops.first, flow.hops.size)) of_load(hop.resource, *weight++ * more);
      }
    };
    if (rise > 0) {
      tell([&](ResourceId id, double load) { loads.add(id, load); });
    } else {
      tell([&](ResourceId id, double load) { loads.change(id, load); });
    }
  }
  home.room = room;
  home.highest_foreign = highest_foreign;
  if (waiting_count_ > 0) review_waits_after_rise(group);
}

/// The misses of all members then overlap, which takes 2 % off an all-to-all of 64 ranks.
inline void FairShare::prefetch_members(const Group& group) const {
  for (const auto& member : group.members) prefetch_hops(flows_[member.item]);
}

void FairShare::make_large(Group& group) {
  group.large = true;
  prefetch_members(group);
  for (const auto& member : group.members) add_to_row(group, flows_[member.item], flows_[member.item].scale, 1);
}

void FairShare::spread_by_row(Group& group, double rise) {
  if (!group.large) make_large(group);
  const double level = group.level;
  for (const Loads loads(*this, level); const auto& entry : group.row.merge(place_in_row_))
    loads.add(entry.resource, entry.weight * rise);
  if (level > group.ceiling || level * slack_ < group.ceiling) set_ceiling(group, level * headroom_);
  if (++group.level_changes == levels_between_reviews) review_row(group);
}

void FairShare::set_ceiling(Group& group, double ceiling) {
  const double before = std::exchange(group.ceiling, ceiling);
  const Loads loads(*this);
  prefetch_members(group);
  for (const auto& member : group.members) {
    const Flow& flow = flows_[member.item];
    const double more = flow.scale * (std::min(flow.cap, ceiling) - std::min(flow.cap, before));
    const double* weight = flow.weights;
    for (const Hop& hop : hops_[flow.hops]) {
      if (!loads[hop.resource].watched) loads.change(hop.resource, *weight * more);
      ++weight;
    }
  }
}

/// Stops watching the resources of the row that have room even for the highest ceilings.
void FairShare::review_row(Group& group) {
  group.level_changes = 0;
  ample_.clear();
  ResourceId* end = ample_.room_for(group.row.entries().size());
  for (const auto& entry : group.row.entries()) {
    const Resource& resource = resources_[entry.resource];
    *end = entry.resource;
    end += (resource.group == no_group) & !resource.waits & (resource.room > resource.capacity * (1 - 1 / slack_));
  }
  ample_.end_at(end);
  for (const ResourceId id : ample_) recount(id, false);
}

/// Counts the room afresh, which also rids it of old rounding errors. The resource has no group.
void FairShare::recount(ResourceId id, bool watched) {
  Resource& resource = resources_[id];
  const std::int32_t sign = static_cast<int>(watched) - static_cast<int>(resource.watched);
  double load = 0;
  double highest = 0;
  for (const User& user : resource.users) {
    const Flow& flow = flows_[user.flow];
    Group& group = groups_[homes_[user.flow]];
    const double weight = weight_of(user);
    const double level = std::min(flow.cap, watched ? group.level : group.ceiling);
    load += weight * level;
    highest = std::max(highest, level);
    if (!group.large || sign == 0) continue;
    group.row.changes().push({sign * weight, id, sign});
    if (group.row.wants_merging()) group.row.merge(place_in_row_);
  }
  resource.watched = watched;
  resource.room = resource.capacity - load;
  resource.highest_foreign = highest;
}

}  // namespace mpr
