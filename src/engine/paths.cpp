#include "engine/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace mpr {
namespace {

constexpr double crosstraffic_weight = 0.05;
constexpr std::size_t fewest_buckets = 64;
/// The cache starts afresh at this size, and so never takes more than some tens of megabytes.
constexpr std::size_t most_buckets = std::size_t{1} << 17;
constexpr std::uint32_t most_cached_links = 1U << 22;
/// A shape that is not among the latest so many is stored again.
constexpr std::size_t shapes_compared = 64;

}  // namespace

Paths::Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings)
    : platform_(platform), links_(links), settings_(settings), buckets_(fewest_buckets) {}

std::span<const LinkId> Paths::route(HostId source, HostId destination) {
  try {
    platform_.find_route(source, destination, route_);
  } catch (const Error& error) {
    throw Breakdown(error.diagnostic());
  }
  return route_.links;
}

void Paths::forget() {
  std::ranges::fill(buckets_, Bucket{});
  path_count_ = 0;
  shapes_.clear();
  path_links_.clear();
}

void Paths::make_room() {
  if (path_links_.size() > most_cached_links) return forget();
  if (2 * path_count_ < buckets_.size()) return;
  if (buckets_.size() == most_buckets) return forget();
  for (const Bucket& bucket : std::exchange(buckets_, Buckets(2 * buckets_.size()))) {
    if (bucket.key != no_key) bucket_of(bucket.key) = bucket;
  }
}

const Paths::Bucket& Paths::add(HostId source, HostId destination) {
  make_room();
  measure_route(source, destination);
  uses_.clear();
  add_uses(route_.links, 1);
  if (settings_.crosstraffic) add_uses(route(destination, source), crosstraffic_weight);

  const auto fatpipes = std::ranges::partition(uses_, [this](const Use& use) { return !links_[use.link].fatpipe; });
  shape_.shared_count = uses_.size() - fatpipes.size();
  shape_.fatpipe_cap = unbounded;
  for (const Use& use : fatpipes) {
    const double bandwidth = links_[use.link].bandwidth * settings_.link_bandwidth_scale;
    shape_.fatpipe_cap = std::min(shape_.fatpipe_cap, bandwidth / use.weight);
  }

  const std::uint32_t first_link = path_links_.size();
  shape_.weights.clear();
  for (const Use& use : uses_) {
    path_links_.push(resource_of(use.link));
    shape_.weights.push_back(use.weight);
  }
  ++path_count_;
  const std::uint64_t key = key_of(source, destination);
  return bucket_of(key) = {key, number_of_shape(), first_link};
}

void Paths::measure_route(HostId source, HostId destination) {
  Seconds latency = 0;
  shape_.narrowest = unbounded;
  for (const LinkId link : route(source, destination)) {
    latency += links_[link].latency;
    shape_.narrowest = std::min(shape_.narrowest, links_[link].bandwidth);
  }
  shape_.latency = latency + route_.extra_latency;
  if (route_.links.empty() && shape_.latency == 0) {
    throw Breakdown({.message = fmt::format("the platform has no route from host '{}' to host '{}'",
                                            platform_.name_of(source), platform_.name_of(destination)),
                     .remedy = source == destination ? "give the host a loopback link, or put its ranks on other hosts"
                                                     : "declare that route, or put the ranks on connected hosts"});
  }
  shape_.penalty = shape_.latency > 0 ? shape_.latency : 1;
  if (shape_.latency == 0) return;
  for (const LinkId link : route_.links) shape_.penalty += settings_.weight_s / links_[link].bandwidth;
}

void Paths::add_uses(std::span<const LinkId> route, double weight) {
  for (const LinkId link : route) {
    const auto use = std::ranges::find(uses_, link, &Use::link);
    if (use == uses_.end()) {
      uses_.push_back({link, weight});
    } else {
      use->weight = links_[link].fatpipe ? std::max(use->weight, weight) : use->weight + weight;
    }
  }
}

std::uint32_t Paths::number_of_shape() {
  const auto latest = std::span(shapes_).last(std::min(shapes_.size(), shapes_compared));
  const auto same = std::ranges::find(latest, shape_);
  if (same != latest.end()) return static_cast<std::uint32_t>(&*same - shapes_.data());
  shapes_.push_back(shape_);
  return static_cast<std::uint32_t>(shapes_.size() - 1);
}

}  // namespace mpr
