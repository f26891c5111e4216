// A flow's life in FairShare, and the clocks that say when it ends.

#include "engine/fair_share.h"

#include <algorithm>
#include <limits>

namespace mpr {

FlowId FairShare::prepare(Uses uses, Terms terms, double work, Activity activity) {
  const FlowId id = flows_.take();
  const auto hop_count = static_cast<std::uint32_t>(uses.resources.size());
  if (index_of(id) == homes_.size()) {
    homes_.push_back(none<ResourceId>);
    penalties_.push_back(0);
  }
  Flow& flow = flows_[id];
  if (flow.hop_room < hop_count) {
    // Doubling bounds the room that records leave behind.
    flow.hop_room = std::max(hop_count, 2 * flow.hop_room);
    flow.first_hop = HopId{hops_.size()};
    hops_.end_at(hops_.room_for(flow.hop_room) + flow.hop_room);
  }
  flow.cap = terms.cap * terms.penalty;
  flow.work = work * terms.penalty;
  flow.activity = activity;
  flow.hop_count = hop_count;
  flow.state = Flow::State::prepared;
  penalties_[id] = terms.penalty;
  const double per_penalty = 1 / terms.penalty;
  Hop* hop = hops_of(flow).data();
  for (const ResourceId resource : uses.resources) {
    *hop++ = {*uses.weights++ * per_penalty, resource, 0};
    __builtin_prefetch(&resources_[resource]);
  }
  return id;
}

void FairShare::settle_at_cap(FlowId id) {
  Flow& flow = flows_[id];
  flow.state = Flow::State::capped;
  capped_.push(flow.cap > 0 ? now_ + flow.work / flow.cap : unbounded, id, track_flows());
  if (bottlenecks_.enabled()) count_as_capped(flow, 1);
}

void FairShare::unsettle(FlowId id) {
  flows_[id].state = Flow::State::unsettled;
  unsettled_.push(id);
}

void FairShare::join(FlowId id, ResourceId home, double weight) {
  Flow& flow = flows_[id];
  Group& group = group_of(home);
  homes_[id] = home;
  flow.home_weight = weight;
  group.home_weight += weight;
  flow.state = Flow::State::member;
  group.members.push(clock_now(group) + flow.work, id, track_flows());
  group.lowest_ceiling = std::min(group.lowest_ceiling, flow.ceiling);
  group.highest_ceiling = std::max(group.highest_ceiling, flow.ceiling);
  if (bottlenecks_.enabled()) bottlenecks_.count(home, 1, now_);
}

/// Takes the flow out of its heap, and works out what it has left to do.
void FairShare::leave(FlowId id) {
  Flow& flow = flows_[id];
  if (flow.state == Flow::State::capped) {
    if (flow.cap > 0) flow.work = std::max(0.0, (capped_[flow.position].key - now_) * flow.cap);
    capped_.erase(flow.position, track_flows());
    if (bottlenecks_.enabled()) count_as_capped(flow, -1);
  } else if (flow.state == Flow::State::member) {
    Group& group = group_of(homes_[id]);
    flow.work = std::max(0.0, group.members[flow.position].key - clock_now(group));
    group.members.erase(flow.position, track_flows());
    group.home_weight -= flow.home_weight;
    if (bottlenecks_.enabled()) bottlenecks_.count(homes_[id], -1, now_);
  }
  homes_[id] = none<ResourceId>;
  flow.state = Flow::State::prepared;
}

/// A flow at its cap is held back by the resources that it fills alone.
void FairShare::count_as_capped(const Flow& flow, int change) {
  for (const Hop& hop : hops_of(flow)) {
    const bool fills = hop.weight * flow.cap >= resources_[hop.resource].limit * (1 - 2 * rounding);
    if (fills) bottlenecks_.count(hop.resource, change, now_);
  }
}

void FairShare::change_terms(FlowId id, Terms terms) {
  Flow& flow = flows_[id];
  const bool running = flow.state != Flow::State::prepared;
  if (running) stop(id);
  const double ratio = terms.penalty / std::exchange(penalties_[id], terms.penalty);
  for (Hop& hop : hops_of(flow)) hop.weight /= ratio;
  flow.work *= ratio;
  flow.cap = terms.cap * terms.penalty;
  if (running) start(id);
}

void FairShare::change_capacity(ResourceId id, double capacity) {
  const std::vector<FlowId> running = users_of(id);
  for (const FlowId flow : running) stop(flow);
  resources_[id].limit = capacity * (1 + rounding);
  for (const FlowId flow : running) start(flow);
}

std::vector<FlowId> FairShare::users_of(ResourceId id) const {
  std::vector<FlowId> flows;
  for (const share::User& user : resources_[id].users) flows.push_back(user.flow);
  return flows;
}

const Buffer<FairShare::DueFlow>& FairShare::end_flows_before(Seconds limit) {
  due_.clear();
  capped_.visit_below(limit, [this](const auto& node) { due_.push({node.key, node.item}); });
  groups_by_due_.visit_below(limit, [&](const auto& node) {
    const Group& group = groups_[node.item];
    // The first member is due even where rounding swallows the margin that `limit` gives.
    const double reading = std::max(group.clock + resources_[group.resource].level * (limit - group.clock_date),
                                    group.members.top_key() * (1 + 2 * std::numeric_limits<double>::epsilon()) +
                                        std::numeric_limits<double>::min());
    group.members.visit_below(reading,
                              [&](const auto& member) { due_.push({date_of(group, member.key), member.item}); });
  });
  for (const DueFlow& due : due_) {
    stop(due.id);
    flows_[due.id].state = Flow::State::unused;
    flows_.release(due.id);
  }
  return due_;
}

/// Heaps learn of a repair only once it is over, as most flows and groups change several times on the way.
void FairShare::update_due_dates() {
  for (const FlowId id : unsettled_) {
    if (flows_[id].state == Flow::State::unsettled) settle_at_cap(id);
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
  return flows_[id].state == Flow::State::prepared ? 0 : level_of(id) / penalties_[id];
}

}  // namespace mpr
