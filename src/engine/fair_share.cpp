// A flow's life in FairShare, and the clocks that say when it ends.

#include "engine/fair_share.h"

#include <algorithm>
#include <cassert>
#include <limits>

namespace mpr {
namespace {

Seconds date_of(const share::Group& group, double reading) {
  return group.clock_date + (reading - group.clock) / group.level;
}

}  // namespace

FlowId FairShare::prepare(std::span<const Use> uses, Terms terms, double work, Activity activity) {
  const FlowId id = flows_.take();
  Flow& flow = flows_[id];
  flow = {.cap = terms.cap * terms.penalty,
          .work = work * terms.penalty,
          .penalty = terms.penalty,
          .activity = activity,
          .first_hop = allocate_hops(uses.size()),
          .hop_count = static_cast<std::uint32_t>(uses.size()),
          .state = Flow::State::prepared};
  const double per_penalty = 1 / terms.penalty;
  Hop* hop = &hops_[flow.first_hop];
  for (const Use& use : uses) *hop++ = {.weight = use.weight * per_penalty, .resource = use.resource, .flow = id};
  return id;
}

FairShare::HopId FairShare::allocate_hops(std::size_t count) {
  if (count >= free_hops_.size()) free_hops_.resize(count + 1);
  std::vector<HopId>& runs = free_hops_[count];
  if (!runs.empty()) {
    const HopId first = runs.back();
    runs.pop_back();
    return first;
  }
  const auto first = static_cast<HopId>(count == 0 ? 0 : hops_.size());
  hops_.resize(hops_.size() + count);
  return first;
}

void FairShare::start(FlowId id) {
  Flow& flow = flows_[id];
  assert(flow.state == Flow::State::prepared);
  // The flow joins the lowest group on its way, which the repair will most often confirm.
  GroupId group = none<GroupId>;
  double level = unbounded;
  for (const Hop& hop : hops_of(flow)) {
    const Resource& resource = resources_[hop.resource];
    if (flow.cap * hop.weight > resource.capacity) flow.cap = resource.capacity / hop.weight;
    if (resource.group == none<GroupId>) continue;
    if (const Group& met = groups_[resource.group]; !met.members.empty() && met.level < level) {
      group = resource.group;
      level = met.level;
    }
  }
  if (level >= flow.cap) {
    group = none<GroupId>;
    level = flow.cap;
  }
  flow.ceiling = std::min(flow.cap, level * headroom);
  enter(id, group);
  for (Hop& hop : hops_of(flow)) {
    attach(hop, group, level);
    reserve(hop, flow.ceiling);
  }
}

/// Takes a running flow off its resources, and leaves it prepared with the work that remains.
void FairShare::stop(FlowId id) {
  Flow& flow = flows_[id];
  const GroupId group = flow.group;
  const double level = level_of(flow);
  leave(flow);
  for (Hop& hop : hops_of(flow)) {
    detach(hop, group, level);
    reserve(hop, -flow.ceiling);
  }
}

/// Moves a running flow into a group, or with none to its cap.
void FairShare::move(FlowId id, GroupId destination) {
  Flow& flow = flows_[id];
  const GroupId origin = flow.group;
  const double old_level = level_of(flow);
  const double new_level = destination == none<GroupId> ? flow.cap : groups_[destination].level;
  const double rise = fit_ceiling(flow, new_level);
  leave(flow);
  enter(id, destination);
  for (Hop& hop : hops_of(flow)) {
    if (resources_[hop.resource].group != none<GroupId>) {
      detach(hop, origin, old_level);
      attach(hop, destination, new_level);
    }
    if (rise != 0) reserve(hop, rise);
  }
}

void FairShare::enter(FlowId id, GroupId destination) {
  Flow& flow = flows_[id];
  flow.group = destination;
  if (destination == none<GroupId>) {
    flow.state = Flow::State::unsettled;
    unsettled_.push_back(id);
    return;
  }
  Group& group = groups_[destination];
  flow.state = Flow::State::member;
  group.members.push(clock_now(group) + flow.work, id, track_flows());
  group.lowest_ceiling = std::min(group.lowest_ceiling, flow.ceiling);
  group.highest_ceiling = std::max(group.highest_ceiling, flow.ceiling);
  mark_stale(destination);
  if (bottlenecks_.enabled()) bottlenecks_.count(group.resource, 1, now_);
}

void FairShare::leave(Flow& flow) {
  if (flow.state == Flow::State::capped) {
    if (flow.cap > 0) flow.work = std::max(0.0, (capped_[flow.position].key - now_) * flow.cap);
    capped_.erase(flow.position, track_flows());
    if (bottlenecks_.enabled()) count_as_capped(flow, -1);
  } else if (flow.state == Flow::State::member) {
    Group& group = groups_[flow.group];
    flow.work = std::max(0.0, group.members[flow.position].key - clock_now(group));
    group.members.erase(flow.position, track_flows());
    mark_stale(flow.group);
    if (bottlenecks_.enabled()) bottlenecks_.count(group.resource, -1, now_);
  }
  flow.group = none<GroupId>;
  flow.state = Flow::State::prepared;
}

/// A flow at its cap is held back by the resources that it fills alone.
void FairShare::count_as_capped(const Flow& flow, int change) {
  for (const Hop& hop : hops_of(flow)) {
    const bool fills = hop.weight * flow.cap >= resources_[hop.resource].capacity * (1 - rounding);
    if (fills) bottlenecks_.count(hop.resource, change, now_);
  }
}

void FairShare::change_terms(FlowId id, Terms terms) {
  Flow& flow = flows_[id];
  const bool running = flow.state != Flow::State::prepared;
  if (running) stop(id);
  const double ratio = terms.penalty / flow.penalty;
  for (Hop& hop : hops_of(flow)) hop.weight /= ratio;
  flow.work *= ratio;
  flow.penalty = terms.penalty;
  flow.cap = terms.cap * terms.penalty;
  if (running) start(id);
}

void FairShare::change_capacity(ResourceId id, double capacity) {
  std::vector<FlowId> running = users_of(id);
  std::erase_if(running, [this](FlowId flow) { return flows_[flow].state == Flow::State::prepared; });
  for (const FlowId flow : running) stop(flow);
  resources_[id].capacity = capacity;
  for (const FlowId flow : running) start(flow);
}

std::vector<FlowId> FairShare::users_of(ResourceId id) const {
  std::vector<FlowId> users = flows();
  std::erase_if(users, [&](FlowId user) {
    const std::span hops(&hops_[flows_[user].first_hop], flows_[user].hop_count);
    return std::ranges::find(hops, id, &Hop::resource) == hops.end();
  });
  return users;
}

const std::vector<FairShare::DueFlow>& FairShare::end_flows_before(Seconds limit) {
  due_.clear();
  capped_.visit_below(limit, [this](const auto& node) { due_.push_back({node.key, node.item}); });
  groups_by_due_.visit_below(limit, [&](const auto& node) {
    const Group& group = groups_[node.item];
    // The first member is due even where rounding swallows the margin that `limit` gives.
    const double reading = std::max(group.clock + group.level * (limit - group.clock_date),
                                    group.members.top_key() * (1 + 2 * std::numeric_limits<double>::epsilon()) +
                                        std::numeric_limits<double>::min());
    group.members.visit_below(reading,
                              [&](const auto& member) { due_.push_back({date_of(group, member.key), member.item}); });
  });
  for (const DueFlow& due : due_) {
    stop(due.id);
    Flow& flow = flows_[due.id];
    flow.state = Flow::State::unused;
    free_hops_[flow.hop_count].push_back(flow.first_hop);
    flows_.release(due.id);
  }
  return due_;
}

void FairShare::mark_stale(GroupId id) {
  if (std::exchange(groups_[id].stale, true)) return;
  stale_.push_back(id);
}

/// Heaps learn of a repair only once it is over, as most flows and groups change several times on the way.
void FairShare::update_due_dates() {
  for (const FlowId id : unsettled_) {
    Flow& flow = flows_[id];
    if (flow.state != Flow::State::unsettled) continue;
    flow.state = Flow::State::capped;
    capped_.push(flow.cap > 0 ? now_ + flow.work / flow.cap : unbounded, id, track_flows());
    if (bottlenecks_.enabled()) count_as_capped(flow, 1);
  }
  unsettled_.clear();

  const auto track = [this](GroupId id, std::uint32_t position) { groups_[id].position = position; };
  for (const GroupId id : stale_) {
    Group& group = groups_[id];
    group.stale = false;
    if (group.members.empty()) {
      if (group.position != share::not_queued) groups_by_due_.erase(group.position, track);
      group.position = share::not_queued;
    } else if (const Seconds due = date_of(group, group.members.top_key()); group.position == share::not_queued) {
      groups_by_due_.push(due, id, track);
    } else {
      groups_by_due_.rekey(group.position, due, track);
    }
  }
  stale_.clear();
}

std::vector<FlowId> FairShare::flows() const {
  std::vector<FlowId> ids;
  for (std::uint32_t index = 0; index < flows_.extent(); ++index) {
    if (exists(FlowId{index})) ids.push_back(FlowId{index});
  }
  return ids;
}

double FairShare::share_of(FlowId id) const {
  const Flow& flow = flows_[id];
  return flow.state == Flow::State::prepared ? 0 : level_of(flow) / flow.penalty;
}

}  // namespace mpr
