// How FairShare solves twins as one flow. In an all-to-all between full nodes that leaves a flow for each pair of
// hosts, not of ranks. docs/solver.md has the measurement.

#include <algorithm>
#include <bit>

#include "engine/fair_share.h"

namespace mpr {
namespace {

std::uint32_t hash_of_twins(std::span<const share::Hop> hops, const share::Flow& flow) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  // The two ways between hosts cross the same links, and differ in their weights.
  std::uint64_t hash = std::bit_cast<std::uint64_t>(flow.cap + flow.weight_at(0) * flow.cap);
  for (const share::Hop& hop : hops) hash = std::rotl(hash, 23) + index_of(hop.resource);
  hash *= golden_ratio;
  return static_cast<std::uint32_t>((hash ^ hash >> 32) * golden_ratio >> 32);
}

}  // namespace

/// A running twin of the prepared flow, or else the flow itself.
FlowId FairShare::find_twin(FlowId id) {
  FlowId& latest = twins_.find_or_add(hash_of_twins(hops_[flows_[id].hops], flows_[id]), id);
  if (latest != id && !is_running_twin(latest, id)) latest = id;
  return latest;
}

bool FairShare::is_running_twin(FlowId candidate, FlowId id) const {
  const Flow& other = flows_[candidate];
  const Flow& flow = flows_[id];
  if (!is_running(candidate) || other.cap != flow.cap || other.hops.size != flow.hops.size) return false;
  return scale_of_one(other) == flow.scale && other.weights == flow.weights &&
         std::ranges::equal(hops_[other.hops], hops_[flow.hops], {}, &Hop::resource, &Hop::resource);
}

/// The running flow takes on the prepared one, whose id is given up.
void FairShare::add_twin(FlowId id, FlowId twin) {
  if (!flows_[id].is_bundle) make_bundle(id);
  share::Bundle& bundle = bundle_now(id);
  bundle.twins.push(bundle.clock + flows_[twin].work, flows_[twin].activity);
  flows_[id].whole_work = std::min(flows_[id].whole_work, flows_[twin].whole_work);
  release(twin);
  reweigh(id, bundle);
}

void FairShare::make_bundle(FlowId id) {
  Flow& flow = flows_[id];
  flow.is_bundle = true;
  const share::BundleId record = bundles_.take();
  share::Bundle& bundle = bundles_[record];
  bundle.clock = 0;
  bundle.clock_time = now_;
  bundle.twins.push(work_left(id), flow.activity);
  bundle.twin_scale = flow.scale;
  flow.activity.token = index_of(record);
  twins_.make_room_for(bundles_.in_use());
}

/// The clock is read once an instant, so that twins which start together end together, to the last bit.
share::Bundle& FairShare::bundle_now(FlowId id) {
  share::Bundle& bundle = bundles_[flows_[id].bundle()];
  if (std::exchange(bundle.clock_time, now_) != now_) bundle.clock = bundle.twins.top_key() - work_left(id);
  return bundle;
}

/// Ends the bundle's first twin, whose completion is at `place`, and the others that are due before `limit`. Returns
/// whether any are left.
bool FairShare::end_twins(FlowId id, std::uint32_t place, Seconds limit, Buffer<Completion>& ended) {
  share::Bundle& bundle = bundle_now(id);
  const auto [first, activity] = bundle.twins.pop();
  ended[place].activity = activity;
  const Seconds due = ended[place].due;
  const double level = level_of(id);
  for (Seconds time = 0; (time = due + (bundle.twins.top_key() - first) / level) < limit;)
    ended.push({time, bundle.twins.pop().item});

  if (!bundle.twins.empty()) {
    reweigh(id, bundle);
    return true;
  }
  flows_[id].is_bundle = false;
  bundles_.release(flows_[id].bundle());
  return false;
}

}  // namespace mpr
