#include "engine/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace mpr {
namespace {

constexpr double crosstraffic_weight = 0.05;
constexpr std::size_t fewest_buckets = 64;
/// The cache starts afresh at this size: a larger one costs more in memory traffic than working paths out again.
constexpr std::size_t most_buckets = std::size_t{1} << 17;
constexpr std::uint32_t most_cached_uses = 1U << 22;

}  // namespace

Paths::Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings)
    : platform_(platform), links_(links), settings_(settings), buckets_(fewest_buckets) {}

void Paths::forget() {
  std::ranges::fill(buckets_, Bucket{});
  entries_.clear();
  uses_.clear();
  routes_.clear();
}

void Paths::make_room() {
  if (uses_.size() > most_cached_uses) return forget();
  if (2 * std::size_t{entries_.size()} < buckets_.size()) return;
  if (buckets_.size() == most_buckets) return forget();
  for (const Bucket& bucket : std::exchange(buckets_, Buckets(2 * buckets_.size()))) {
    if (bucket.key != no_key) bucket_of(bucket.key) = bucket;
  }
}

const Paths::Bucket& Paths::add(HostId source, HostId destination) {
  make_room();
  find_route(source, destination);
  const Bucket bucket{key_of(source, destination), entries_.size(), uses_.size()};
  Entry path{.first_link = routes_.size(), .link_count = static_cast<std::uint32_t>(route_.links.size())};
  for (const LinkId link : route_.links) {
    path.latency += links_[link].latency;
    path.narrowest = std::min(path.narrowest, links_[link].bandwidth);
    routes_.push(link);
  }
  path.latency += route_.extra_latency;
  if (route_.links.empty() && path.latency == 0) {
    throw Breakdown({.message = fmt::format("the platform has no route from host '{}' to host '{}'",
                                            platform_.name_of(source), platform_.name_of(destination)),
                     .remedy = source == destination ? "give the host a loopback link, or put its ranks on other hosts"
                                                     : "declare that route, or put the ranks on connected hosts"});
  }
  if (path.latency > 0) {
    path.penalty = path.latency;
    for (const LinkId link : route_.links) path.penalty += settings_.weight_s / links_[link].bandwidth;
  }

  add_uses(bucket.first_use, 1);
  if (settings_.crosstraffic) {
    find_route(destination, source);
    add_uses(bucket.first_use, crosstraffic_weight);
  }
  const std::span uses = std::span(uses_).subspan(bucket.first_use);
  const auto fatpipes =
      std::ranges::partition(uses, [this](auto use) { return !links_[link_of(use.resource)].fatpipe; });
  for (const FairShare::Use& use : fatpipes) {
    const double bandwidth = links_[link_of(use.resource)].bandwidth * settings_.link_bandwidth_scale;
    path.fatpipe_cap = std::min(path.fatpipe_cap, bandwidth / use.weight);
  }
  path.use_count = static_cast<std::uint32_t>(uses.size());
  path.shared_count = static_cast<std::uint32_t>(uses.size() - fatpipes.size());
  entries_.push(path);
  return bucket_of(bucket.key) = bucket;
}

void Paths::find_route(HostId source, HostId destination) {
  try {
    platform_.find_route(source, destination, route_);
  } catch (const Error& error) {
    throw Breakdown(error.diagnostic());
  }
}

void Paths::add_uses(std::uint32_t first_use, double weight) {
  for (const LinkId link : route_.links) {
    const std::span uses = std::span(uses_).subspan(first_use);
    const auto use = std::ranges::find(uses, resource_of(link), &FairShare::Use::resource);
    if (use == uses.end()) {
      uses_.push({resource_of(link), weight});
    } else {
      use->weight = links_[link].fatpipe ? std::max(use->weight, weight) : use->weight + weight;
    }
  }
}

}  // namespace mpr
