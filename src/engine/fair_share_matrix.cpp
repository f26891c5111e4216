// How FairShare leaves a few flows to its ShareMatrix. Once one does not fit, all go on their resources, and the matrix
// stays empty until the last flow has ended.

#include <algorithm>

#include "engine/fair_share.h"

namespace mpr {

FlowId FairShare::start_in_matrix(FlowId id) {
  changed_ = true;
  Flow& flow = flows_[id];
  const share::ShareMatrix::Row row = matrix_.add(id, flow, hops_[flow.hops], resources_.data(), now_);
  if (row == none<share::ShareMatrix::Row>) [[unlikely]] {
    leave_matrix();
    return start_on_resources(id);
  }
  flow.state = Flow::State::in_matrix;
  positions_[id] = row;
  return id;
}

/// Each flow keeps its id, and so joins no bundle.
[[gnu::noinline]] void FairShare::leave_matrix() {
  matrix_.drain(now_, [this](FlowId id, double work) {
    flows_[id].state = Flow::State::prepared;
    flows_[id].work = work;
    run(id);
  });
}

void FairShare::end_in_matrix(Seconds limit, Buffer<Completion>& ended) {
  changed_ = true;
  matrix_.end_before(limit, [&](FlowId id, Seconds due) {
    ended.push({due, flows_[id].activity});
    release(id);
  });
  if (ended.size() > 1) keep_ties(ended);
}

/// A resource that holds the flow back. Of several, one that is a bottleneck already, as a group keeps its home.
ResourceId FairShare::home_in_matrix(FlowId id) const {
  ResourceId first = none<ResourceId>;
  for (const Hop& hop : hops_[flows_[id].hops]) {
    if (!matrix_.holds_back(hop.resource, positions_[id])) continue;
    if (bottlenecks_.is_running(hop.resource)) return hop.resource;
    if (first == none<ResourceId>) first = hop.resource;
  }
  return first;
}

/// As on the resources, a flow at its cap is held back by those that it fills, and any other by its home.
[[gnu::noinline]] void FairShare::count_bottlenecks_in_matrix() {
  const std::uint32_t former = bottlenecks_in_matrix_.size();
  const auto count = [this](ResourceId resource) {
    bottlenecks_.count(resource, 1, now_);
    bottlenecks_in_matrix_.push(resource);
  };
  matrix_.visit_flows([&](FlowId id) {
    const Flow& flow = flows_[id];
    if (matrix_.level_in(positions_[id]) < flow.cap * (1 - share::rounding)) {
      if (const ResourceId home = home_in_matrix(id); home != none<ResourceId>) count(home);
      return;
    }
    for (std::uint32_t hop = 0; hop < flow.hops.size; ++hop) {
      if (fills_alone(flow, hop)) count(hops_[flow.hops][hop].resource);
    }
  });
  // Only now, so that the time of one that stays is not cut into pieces, each with its rounding.
  ResourceId* const first = bottlenecks_in_matrix_.begin();
  for (const ResourceId resource : std::span(first, former)) bottlenecks_.count(resource, -1, now_);
  bottlenecks_in_matrix_.end_at(std::shift_left(first, bottlenecks_in_matrix_.end(), former));
}

}  // namespace mpr
