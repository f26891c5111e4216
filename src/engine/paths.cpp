#include "engine/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace mpr {
namespace {

constexpr double crosstraffic_weight = 0.05;
constexpr std::size_t fewest_path_entries = 64;
/// A larger table would miss the processor's cache, which costs as much as working a path out again.
constexpr std::size_t most_path_entries = std::size_t{1} << 16;

}  // namespace

Paths::Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings)
    : platform_(platform), links_(links), settings_(settings), entries_(fewest_path_entries) {}

void Paths::forget() {
  std::ranges::fill(entries_, Entry{});
  count_ = 0;
  uses_.clear();
  routes_.clear();
}

void Paths::make_room() {
  if (entries_.size() == most_path_entries) return forget();
  for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(4 * entries_.size()))) {
    if (entry.key != no_key) place_of(entry.key) = entry;
  }
}

const Paths::Entry& Paths::add(std::uint64_t key, HostId source, HostId destination) {
  if (2 * count_ == entries_.size()) make_room();
  find_route(source, destination);
  Entry path{.key = key,
             .first_use = static_cast<std::uint32_t>(uses_.size()),
             .first_link = static_cast<std::uint32_t>(routes_.size()),
             .link_count = static_cast<std::uint32_t>(route_.links.size())};
  for (const LinkId link : route_.links) {
    path.latency += links_[link].latency;
    path.narrowest = std::min(path.narrowest, links_[link].bandwidth);
    routes_.push_back(link);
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

  add_uses(path.first_use, 1);
  if (settings_.crosstraffic) {
    find_route(destination, source);
    add_uses(path.first_use, crosstraffic_weight);
  }
  const std::span uses = std::span(uses_).subspan(path.first_use);
  const auto fatpipes =
      std::ranges::partition(uses, [this](auto use) { return !links_[link_of(use.resource)].fatpipe; });
  for (const FairShare::Use& use : fatpipes) {
    const double bandwidth = links_[link_of(use.resource)].bandwidth * settings_.link_bandwidth_scale;
    path.fatpipe_cap = std::min(path.fatpipe_cap, bandwidth / use.weight);
  }
  path.use_count = static_cast<std::uint32_t>(uses.size());
  path.shared_count = static_cast<std::uint32_t>(uses.size() - fatpipes.size());
  ++count_;
  return place_of(key) = path;
}

void Paths::find_route(HostId source, HostId destination) {
  try {
    platform_.find_route(source, destination, route_);
  } catch (const Error& error) {
    throw Breakdown(error.diagnostic());
  }
}

void Paths::add_uses(std::size_t first_use, double weight) {
  for (const LinkId link : route_.links) {
    const std::span uses = std::span(uses_).subspan(first_use);
    const auto use = std::ranges::find(uses, resource_of(link), &FairShare::Use::resource);
    if (use == uses.end()) {
      uses_.push_back({resource_of(link), weight});
    } else {
      use->weight = links_[link].fatpipe ? std::max(use->weight, weight) : use->weight + weight;
    }
  }
}

}  // namespace mpr
