// How FairShare leaves a few flows to its ShareMatrix. Once one does not fit, all go on their resources, and the matrix
// stays empty until the last flow has ended.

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

/// As on the resources, a flow below its cap is held back by one of them, and one at its cap by those that it fills.
[[gnu::noinline]] void FairShare::count_bottlenecks_in_matrix() {
  while (!bottlenecks_in_matrix_.empty()) bottlenecks_.count(bottlenecks_in_matrix_.pop(), -1, now_);
  matrix_.visit_flows([this](FlowId id) {
    const Flow& flow = flows_[id];
    const bool is_capped = matrix_.level_in(positions_[id]) >= flow.cap * (1 - share::rounding);
    for (std::uint32_t hop = 0; hop < flow.hops.size; ++hop) {
      const ResourceId resource = hops_[flow.hops][hop].resource;
      if (is_capped ? !fills_alone(flow, hop) : !matrix_.holds_back(resource, positions_[id])) continue;
      bottlenecks_.count(resource, 1, now_);
      bottlenecks_in_matrix_.push(resource);
      if (!is_capped) return;
    }
  });
}

}  // namespace mpr
