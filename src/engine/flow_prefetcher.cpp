#include "engine/flow_prefetcher.h"

namespace mpr {

std::size_t FlowPrefetcher::fetch(Seconds limit) {
  // More would push each other out of the cache.
  constexpr std::uint32_t most_flows = 8 * FairShare::flows_in_a_batch;
  flows_.clear();
  starts_.visit_before(limit, [this](FlowId flow) {
    if (flows_.size() < most_flows) flows_.push(flow);
  });
  const std::uint32_t starts = flows_.size();
  shares_.list_ending(limit, flows_);
  const std::span<const FlowId> flows = std::span(flows_).first(std::min(flows_.size(), most_flows));
  shares_.fetch_flows(flows);
  if (expect_) {
    arrivals_.clear();
    for (const FlowId flow : flows.subspan(starts)) shares_.list_activity(flow, arrivals_);
    expect_(arrivals_);
  }
  return flows_.size();
}

}  // namespace mpr
