// How FairShare trades a relative error for speed: the repair of a crowded resource waits, and then serves many
// changes.
//
// Meanwhile a flow that has started takes its share without slowing the others, and the share of one that has ended
// lies idle. The time that flows gain or lose in this way comes out of the resource's *allowance*. Each flow adds the
// tolerated part of the time for which it would fill the resource: half as it starts, and half as it ends. The repair
// comes before the allowance runs out, so errors do not add up, however many flows come and go.

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/fair_share.h"

namespace mpr {
namespace {

/// An error of this part of the tolerance costs nothing, so that a repair stops spreading before it is exact.
constexpr double free_part = 0.125;

/// A wait spends between these parts of the allowance. The rest is for the changes that the repairs of others cause.
constexpr double least_spent = 0.375;
constexpr double most_spent = 0.75;

/// A time within `wait` of `now`. It is a multiple of a power of two, so that resources with like waits come due
/// together: they pass changes to each other, and one repair of all costs little more than that of one.
Seconds round_time_within(Seconds now, Seconds wait) {
  constexpr std::uint64_t exponent_bits = std::bit_cast<std::uint64_t>(unbounded);
  const auto step = std::bit_cast<Seconds>(std::bit_cast<std::uint64_t>(wait) & exponent_bits);
  const Seconds time = std::ceil(now / step) * step;
  return std::isfinite(time) ? time : now;
}

}  // namespace

/// The seconds that the resource's flows gain or lose in a second, as long as its repair waits; less what is free.
double FairShare::spending_rate(const Resource& resource) const {
  double error = -resource.room / resource.capacity;
  if (resource.group != no_group) {
    const Group& group = groups_[resource.group];
    const double load = group.level * group.home_weight;
    const double misfit = std::abs(load - resource.room);
    // The members bear all of it, unless they would share it with other flows by then.
    const double of_members = std::max(misfit / load, resource.highest_foreign / group.level - 1);
    error = std::max(misfit / resource.capacity, std::min(1.0, of_members));
  }
  return std::max(0.0, error - tolerance_ * free_part);
}

/// Books what a resource has spent in its wait, and brings its deadline forward if its error has grown.
inline void FairShare::review_wait(ResourceId id) {
  const Resource& resource = resources_[id];
  share::Allowance& allowance = allowances_[id];
  allowance.spent += allowance.rate * (now_ - std::exchange(allowance.time, now_));
  if (!is_crowded(id) || (resource.group != no_group && groups_[resource.group].members.empty()))
    return deadlines_.set(id, now_);
  allowance.rate = spending_rate(resource);
  const Seconds left = std::max(0.0, most_spent * allowance.granted - allowance.spent);
  if (allowance.rate > 0 && left < allowance.rate * (deadlines_.time_of(id) - now_))
    deadlines_.set(id, round_time_within(now_, left / allowance.rate));
}

/// A flow that would join a crowd waits for the tolerated part of the time that it would take there, or that the first
/// of the crowd still takes. The resource stays full meanwhile, so others gain what it loses.
Seconds FairShare::time_to_start(FlowId id) const {
  if (crowded_effort_ < exact_effort_) return now_;
  const Flow& flow = flows_[id];
  const Group* lowest = &groups_[no_group];
  for (const Hop& hop : hops_[flow.hops]) {
    const Group& group = groups_[resources_[hop.resource].group];
    if (group.level < lowest->level) lowest = &group;
  }
  if (lowest->level >= flow.cap || !lowest->large || lowest->first_end == Group::not_known || !is_crowded(lowest->home))
    return now_;
  const double work = std::min(flow.work, lowest->first_end - lowest->clock_at(now_));
  return round_time_within(now_, std::max(0.0, tolerance_ * work / lowest->level));
}

/// For a flow that has started or ended.
void FairShare::grant_allowances(FlowId id) {
  const Flow& flow = flows_[id];
  const double work = tolerance_ / 2 * flow.whole_work * scale_of_one(flow);
  const double* weight = flow.weights;
  for (const Hop& hop : hops_[flow.hops]) {
    const Resource& resource = resources_[hop.resource];
    const double part = std::min(1.0, resource.users.size() / full_crowd_);
    Seconds& granted = allowances_[hop.resource].granted;
    // Nothing is saved up from one crowd to the next.
    granted = (is_crowded(hop.resource) ? granted : 0) + part * *weight++ * work / resource.capacity;
  }
  review_waits_on_path(id);
}

/// A batch of flows, or a round of repairs, changes each resource many times. One review serves them all.
inline void FairShare::ask_for_review(ResourceId id) {
  Resource& resource = resources_[id];
  *to_review_.end() = id;
  to_review_.resize_in_room(to_review_.size() + (resource.waits & !resource.needs_review));
  resource.needs_review |= resource.waits;
}

void FairShare::review_waits_on_path(FlowId id) {
  if (homes_[id] != no_group) mark_stale(homes_[id]);
  for (const Hop& hop : hops_[flows_[id].hops]) ask_for_review(hop.resource);
}

void FairShare::review_waits_after_rise(const Group& group) {
  const auto review = [this](const auto& use) { ask_for_review(use.resource); };
  if (group.large) {
    std::ranges::for_each(group.row.entries(), review);
  } else {
    for (const auto& member : group.members) std::ranges::for_each(hops_[flows_[member.item].hops], review);
  }
}

/// Lets a dirty resource wait. It then stays dirty, and so raises no more alarms. If it is not crowded, a repair costs
/// less than coming back to it.
bool FairShare::put_off(ResourceId id) {
  Resource& resource = resources_[id];
  if (std::exchange(allowances_[id].is_overdue, false)) return false;
  if (!is_crowded(id) || !resource.watched || crowded_effort_ < exact_effort_) return false;
  if (resource.group != no_group) mark_stale(resource.group);
  resource.waits = true;
  ++waiting_count_;
  review_wait(id);
  if (deadlines_.time_of(id) <= now_) end_wait(id);
  return resource.waits;
}

void FairShare::end_wait(ResourceId id) {
  allowances_[id] = {.granted = std::max(0.0, allowances_[id].granted - allowances_[id].spent)};
  deadlines_.set(id, unbounded);
  resources_[id].waits = false;
  --waiting_count_;
}

/// A deadline may come early, as the error may have shrunk since it was set. Returns whether there is anything to
/// repair.
bool FairShare::alarm_overdue() {
  for (const ResourceId id : to_review_) {
    resources_[id].needs_review = false;
    if (resources_[id].waits) review_wait(id);
  }
  to_review_.clear();
  for (const ResourceId id : deadlines_.before(std::nextafter(now_, unbounded))) {
    deadlines_.set(id, unbounded);
    review_wait(id);
    if (deadlines_.time_of(id) > now_ && allowances_[id].spent <= least_spent * allowances_[id].granted) continue;
    end_wait(id);
    allowances_[id].is_overdue = true;
    alarm(id, resources_[id]);
  }
  return !alarmed_.empty();
}

void FairShare::settle_within_tolerance() {
  changed_ = false;
  alarm_overdue();
  do {
    repair();
  } while (alarm_overdue());
  next_time_ = std::min({capped_.top_key(), groups_by_due_.earliest(), deadlines_.earliest()});
  assert(passes_spot_check());
}

bool FairShare::wants_tolerance() const {
  // An all-to-all on a fat tree gets there at a few hundred ranks. Below that a tolerance saves little.
  constexpr std::uint64_t effort_for_each_flow = 2000;
  return tolerance_ == 0 && bundles_twins_ && crowded_effort_ > effort_for_each_flow * flows_started_;
}

}  // namespace mpr
