// A flow's life in FairShare, and the clocks that say when it ends.

#include "engine/fair_share.h"

#include <algorithm>
#include <limits>

namespace mpr {
namespace {

/// The reading of the group's clock at which its first member ends.
double first_reading(const share::Group& group) {
  if (group.ordered) return group.members.top_key();
  double first = unbounded;
  for (const auto& member : group.members) first = std::min(first, member.key);
  return first;
}

/// Until a flow that is due has been ended, its completion names the flow in place of its activity. Millions may end at
/// once, and so need only one list.
Completion due_flow(const Heap<FlowId>::Node& node) { return {node.key, {index_of(node.item)}}; }
FlowId flow_of(const Completion& due) { return FlowId{due.activity.token}; }

}  // namespace

void FairShare::reserve_resources(std::size_t count) {
  resources_.reserve(count);
  place_in_row_.reserve(count);
}

ResourceId FairShare::add_resource(double capacity) {
  const auto id = static_cast<ResourceId>(resources_.size());
  resources_.push_back({.room = capacity, .alarm_below = -capacity * share::rounding, .capacity = capacity});
  place_in_row_.push_back(0);
  matrix_.add_resource();
  alarmed_.room_for(index_of(id) + 2 - alarmed_.size());
  if (tolerance_ == 0) return id;
  allowances_.emplace_back();
  to_review_.room_for(index_of(id) + 2 - to_review_.size());
  return id;
}

void FairShare::restart() {
  assert(flows_.in_use() == 0 && groups_.in_use() == 1 && !changed_);
  for (const ResourceId id : ever_used_) {
    Resource& resource = resources_[id];
    resource.room = resource.capacity;
    resource.highest_foreign = 0;
    resource.watched = false;
  }
  flows_.rewind();
  twins_.clear();
}

std::unordered_set<const double*> FairShare::weights_in_use() const {
  std::unordered_set<const double*> used;
  for (std::uint32_t index = 0; index < flows_.extent(); ++index) {
    if (exists(FlowId{index})) used.insert(flows_[FlowId{index}].weights);
  }
  return used;
}

FlowId FairShare::prepare(const Uses& uses, Terms terms, double work, Activity activity) {
  const FlowId id = flows_.take();
  if (index_of(id) == homes_.size()) {
    homes_.push_back(no_group);
    positions_.emplace_back();
  }
  Flow& flow = flows_[id];
  hops_.resize(flow.hops, static_cast<std::uint32_t>(uses.resources.size()));
  flow.cap = terms.cap * terms.penalty;
  flow.scale = 1 / terms.penalty;
  flow.weights = uses.weights;
  flow.work = work * terms.penalty;
  flow.whole_work = static_cast<float>(flow.work);
  flow.activity = activity;
  flow.state = Flow::State::prepared;
  Hop* hop = hops_[flow.hops].data();
  for (const ResourceId resource : uses.resources) hop++->resource = resource;
  return id;
}

FlowId FairShare::start_on_resources(FlowId id) {
  const std::span hops = hops_[flows_[id].hops];
  const bool may_have_twin = !hops.empty() && is_crowded(hops.front().resource) && bundles_twins_;
  const FlowId twin = may_have_twin ? find_twin(id) : id;
  twin == id ? run(id) : add_twin(twin, id);
  if (tolerance_ > 0) grant_allowances(twin);
  return twin;
}

void FairShare::settle_at_cap(FlowId id) {
  Flow& flow = flows_[id];
  flow.state = Flow::State::capped;
  capped_.push(flow.cap > 0 ? now_ + flow.work / flow.cap : unbounded, id, track_flows());
  if (bottlenecks_.enabled()) count_as_capped(flow, 1);
  if (lists_changes_) changed_flows_.push(id);
}

void FairShare::unsettle(FlowId id) {
  flows_[id].state = Flow::State::unsettled;
  unsettled_.push(id);
}

bool FairShare::fills_alone(const Flow& flow, std::uint32_t hop) const {
  return flow.weight_at(hop) * flow.cap >= resources_[hops_[flow.hops][hop].resource].capacity * (1 - share::rounding);
}

/// A flow at its cap is held back by the resources that it fills alone.
[[gnu::noinline]] void FairShare::count_as_capped(const Flow& flow, int change) {
  for (std::uint32_t hop = 0; hop < flow.hops.size; ++hop) {
    if (fills_alone(flow, hop)) bottlenecks_.count(hops_[flow.hops][hop].resource, change, now_);
  }
}

void FairShare::change_terms(FlowId id, Terms terms) {
  Flow& flow = flows_[id];
  assert(!bundles_twins_ && !uses_matrix_);
  const bool running = is_running(id);
  if (running) stop(id);
  const double ratio = flow.scale / (1 / terms.penalty);
  flow.scale = 1 / terms.penalty;
  flow.work *= ratio;
  flow.cap = terms.cap * terms.penalty;
  flow.whole_work *= static_cast<float>(ratio);
  if (!running) return;
  run(id);
  if (tolerance_ > 0) review_waits_on_path(id);
}

void FairShare::change_capacity(ResourceId id, double capacity) {
  Resource& resource = resources_[id];
  std::vector<FlowId> running;
  for (const share::User& user : resource.users) running.push_back(user.flow);
  for (const FlowId flow : running) stop(flow);
  resource.room = resource.capacity = capacity;
  alarm_if_clean(id, resource);
  changed_ = true;
  for (const FlowId flow : running) run(flow);
}

double FairShare::share_of(FlowId id) const {
  const Flow& flow = flows_[id];
  if (flow.state == Flow::State::in_matrix) return matrix_.level_in(positions_[id]) * flow.scale;
  return is_running(id) ? level_of(id) * scale_of_one(flow) : 0;
}

double FairShare::work_left(FlowId id) const {
  const Flow& flow = flows_[id];
  const Group& group = groups_[homes_[id]];
  if (flow.state == Flow::State::member) return group.members[positions_[id]].key - group.clock_at(now_);
  return flow.state == Flow::State::capped ? (capped_[positions_[id]].key - now_) * flow.cap : flow.work;
}

void FairShare::end_flows_before(Seconds limit, Buffer<Completion>& ended) {
  changed_ = true;
  const std::uint32_t first = ended.size();
  capped_.visit_below(limit, [&](const auto& node) { ended.push(due_flow(node)); });
  if (groups_by_due_.earliest() < limit) {
    for (const GroupId id : groups_by_due_.before(limit)) list_due_members(groups_[id], limit, ended);
  }
  const bool any_bundles = bundles_.in_use() > 0;
  for (std::uint32_t place = first, end = ended.size(); place < end; ++place) {
    if ((end - place) % flows_in_a_batch == 0) [[unlikely]]
      fetch_for_ends({&ended[place], flows_in_a_batch});
    const FlowId id = flow_of(ended[place]);
    ended[place].activity = flows_[id].activity;
    if (!flows_[id].is_bundle || !end_twins(id, place, limit, ended)) {
      stop(id);
      release(id);
      if (lists_ends_) ended_flows_.push(id);
    }
    if (tolerance_ > 0) grant_allowances(id);
    if (lists_changes_) changed_flows_.push(id);
  }
  if (any_bundles) keep_ties(ended);
}

/// Flows that one group's clock would end together must stay a tie, though each bundle or row rounds differently.
void FairShare::keep_ties(Buffer<Completion>& ended) const {
  for (Completion& completion : ended) {
    if (completion.due - now_ <= now_ * share::rounding) completion.due = now_;
  }
}

[[gnu::noinline]] void FairShare::fetch_for_ends(std::span<const Completion> due) {
  to_fetch_.clear();
  for (const Completion& end : due) to_fetch_.push(flow_of(end));
  fetch_flows(to_fetch_);
}

inline void FairShare::list_due_members(Group& group, Seconds limit, Buffer<Completion>& ended) {
  // The first member is due even where rounding swallows the margin that `limit` gives.
  using Limits = std::numeric_limits<double>;
  const double reading = std::max(group.clock_at(limit), group.first_end * (1 + 2 * Limits::epsilon()) + Limits::min());
  const std::uint32_t listed = ended.size();
  if (group.large) {
    if (!std::exchange(group.ordered, true)) group.members.restore_order(track_flows());
    group.members.visit_below(reading, [&](const auto& member) { ended.push(due_flow(member)); });
  } else {
    Completion* end = ended.room_for(group.members.size());
    for (const auto& member : group.members) {
      *end = due_flow(member);
      end += member.key < reading;
    }
    ended.end_at(end);
  }
  for (Completion& flow : std::span(ended.begin() + listed, ended.end())) flow.due = group.time_of(flow.due);
}

/// Times are worked out only once a repair is over, as most flows and groups change several times on the way.
void FairShare::update_due_times() {
  for (const FlowId id : unsettled_) {
    if (flows_[id].state == Flow::State::unsettled) settle_at_cap(id);
  }
  unsettled_.clear();
  unsettled_.trim();

  for (const GroupId id : stale_) {
    Group& group = groups_[id];
    group.stale = false;
    // Under a tolerance members end with no change of level, so a heap of them pays at once.
    if (tolerance_ > 0 && !group.large && may_be_large(group)) make_large(group);
    if (group.first_end == Group::not_known) group.first_end = first_reading(group);
    groups_by_due_.set(id, group.time_of(group.first_end));
    if (group.large && group.row.wants_merging()) group.row.merge(place_in_row_);
    if (!lists_changes_) continue;
    for (const auto& member : group.members) changed_flows_.push(member.item);
  }
  stale_.clear();
  if (groups_.in_use() == 1) rewind_groups();
}

}  // namespace mpr
