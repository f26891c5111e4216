#include "study/limit.h"

#include <algorithm>

namespace mpr {
namespace {

/// A loss below this share of the run is not what limits it.
constexpr double least_limiting_share = 0.1;
/// An inner region stands for an outer one if it has this much of its imbalance.
constexpr double inner_region_share = 0.8;

/// Operations are no regions to a what-if, and `balance` keeps two words for itself.
bool can_be_named(const Analysis& analysis, const Region& region) {
  return analysis.region_basis != RegionBasis::operations && region.depth > 0 && region.name != "all" &&
         region.name != "none";
}

const Region* busiest_region(const Analysis& analysis) {
  const Region* busiest = nullptr;
  for (const Region& region : analysis.regions) {
    if (can_be_named(analysis, region) && region.own.compute > (busiest == nullptr ? 0 : busiest->own.compute)) {
      busiest = &region;
    }
  }
  return busiest;
}

const Region* most_uneven_region(const Analysis& analysis) {
  const auto excess = [&](const Region& region) {
    return can_be_named(analysis, region) ? region.longest_compute - region.time.compute / region.ranks : 0;
  };
  const Seconds largest = excess(*std::ranges::max_element(analysis.regions, {}, excess));
  const Region* innermost = nullptr;
  for (const Region& region : analysis.regions) {
    if (excess(region) <= inner_region_share * largest || largest <= 0) continue;
    if (innermost == nullptr ||
        std::pair(region.depth, excess(region)) > std::pair(innermost->depth, excess(*innermost))) {
      innermost = &region;
    }
  }
  return innermost;
}

/// What balancing gained, and what it could not reach: sleeps, and ranks without any work.
Seconds imbalance_loss(const Explanation& explanation) {
  const Analysis& analysis = explanation.analysis;
  if (explanation.mostly_sleeps()) return analysis.longest_compute() - analysis.mean_compute();
  const auto working = static_cast<double>(std::ssize(analysis.ranks) - analysis.idle_ranks());
  const Seconds left_to_idle_ranks = working > 0 ? analysis.total().compute / working - analysis.mean_compute() : 0;
  return std::max({explanation.gain(Fix::balance), explanation.gain(Fix::balance_region), 0.0}) + left_to_idle_ranks;
}

}  // namespace

Limit find_limit(const Explanation& explanation) {
  const Analysis& analysis = explanation.analysis;
  const Seconds lost = analysis.simulated_time - analysis.mean_compute();
  const Seconds network = explanation.gain(Fix::ideal_network);
  const Seconds imbalance = imbalance_loss(explanation);
  const Seconds unexplained = lost - network - imbalance;

  const Seconds largest = std::max({network, imbalance, unexplained});
  if (largest <= least_limiting_share * analysis.simulated_time) return Limit::computing;
  if (largest == network) return Limit::network;
  if (largest == imbalance) return Limit::imbalance;
  // Each of the two can hide the other, so that mending one alone gains little.
  const Seconds only_together = explanation.gain(Fix::balance_on_ideal_network) - network - imbalance;
  return only_together > unexplained / 2 ? Limit::imbalance_and_network : Limit::dependencies;
}

std::vector<Trial> follow_up_trials(const Explanation& explanation) {
  const Region* busiest = busiest_region(explanation.analysis);
  switch (explanation.limit) {
    case Limit::network: return {{Fix::double_bandwidth}, {Fix::halve_latency}};
    case Limit::computing:
      return {busiest == nullptr ? Trial{Fix::double_speed} : Trial{Fix::double_region_speed, busiest->name},
              {Fix::no_computing}};
    case Limit::imbalance:
      if (const Region* uneven = most_uneven_region(explanation.analysis)) {
        return {{Fix::balance_on_ideal_network}, {Fix::balance_region, uneven->name}};
      }
      break;
    case Limit::dependencies:
      // Totals can be even while each step is not. Balancing a region evens out each of its visits.
      if (busiest != nullptr) return {{Fix::balance_on_ideal_network}, {Fix::balance_region, busiest->name}};
      break;
    case Limit::imbalance_and_network: break;
  }
  return {{Fix::balance_on_ideal_network}};
}

}  // namespace mpr
