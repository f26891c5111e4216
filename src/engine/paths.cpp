#include "engine/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace mpr {
namespace {

constexpr double crosstraffic_weight = 0.05;
constexpr int fewest_bucket_bits = 4;
constexpr std::size_t cheap_buckets = 1024;
/// The cache starts afresh at this size, and so never takes more than some tens of megabytes.
constexpr std::size_t most_buckets = std::size_t{1} << 17;
constexpr std::uint32_t most_cached_links = 1U << 22;
/// A shape that is not among the latest so many is stored again.
constexpr std::size_t shapes_compared = 64;
/// A longer route, as round a large torus, gets an index of its links.
constexpr std::size_t most_links_searched = 128;

double weight_of_pair(const std::array<int, 2>& crossings) {
  return (1 + crosstraffic_weight) * (crossings[0] + crossings[1]);
}

}  // namespace

Paths::Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings,
             const FairShare* shares)
    : platform_(platform),
      links_(links),
      settings_(settings),
      shares_(shares),
      reversal_(settings.crosstraffic ? 32 : 0),
      buckets_(std::size_t{1} << fewest_bucket_bits),
      shift_(64 - fewest_bucket_bits) {}

void Paths::find_route(HostId source, HostId destination, Route& route) const {
  try {
    platform_.find_route(source, destination, route);
  } catch (const Error& error) {
    throw ReplayFailure(error.diagnostic());
  }
}

/// The table shrinks, so that forgetting costs no more than learning did.
void Paths::forget() {
  if (path_count_ == 0) return;
  while (shift_ < 64 - fewest_bucket_bits && 6 * path_count_ < buckets_.size() / 2) {
    buckets_.resize(buckets_.size() / 2);
    ++shift_;
  }
  std::ranges::fill(buckets_, Bucket{});
  path_count_ = 0;
  shapes_.clear();
  long_paths_.clear();
  if (!weight_lists_.is_worth_clearing()) return;
  weight_lists_.keep_only(shares_ != nullptr ? shares_->weights_in_use() : std::unordered_set<const double*>());
}

/// Each further look costs a cache line, so the table stays sparse; and while that is cheap, a branch too.
void Paths::make_room() {
  if (long_paths_.size() > most_cached_links || shapes_.size() + 2 > no_shape) return forget();
  if ((buckets_.size() < cheap_buckets ? 16 : 3) * path_count_ < buckets_.size()) return;
  if (buckets_.size() == most_buckets) return forget();
  --shift_;
  for (const Bucket& bucket : std::exchange(buckets_, Buckets(2 * buckets_.size()))) {
    if (bucket.key != no_key) bucket_of(bucket.key) = bucket;
  }
}

const Paths::Bucket& Paths::add(HostId source, HostId destination) {
  const auto exists = [](const Route& route) { return !route.links.empty() || route.extra_latency > 0; };
  find_route(source, destination, there_);
  if (!exists(there_)) {
    throw ReplayFailure({.message = fmt::format("the platform has no route from host '{}' to host '{}'",
                                                platform_.name_of(source), platform_.name_of(destination)),
                         .remedy = source == destination
                                       ? "give the host a loopback link, or put its ranks on other hosts"
                                       : "declare that route, or put the ranks on connected hosts"});
  }
  for (const LinkId link : there_.links) mpr::prefetch(&links_[link]);
  if (settings_.crosstraffic) find_route(destination, source, back_);
  for (const LinkId link : back_.links) mpr::prefetch(&links_[link]);
  list_uses(source > destination);

  make_room();
  ++path_count_;
  const std::uint64_t key = key_of(source, destination);
  Bucket& bucket = bucket_of(key);
  bucket.key = key;
  store_links(bucket);
  bucket.shapes[source > destination] = shape_of(there_, 0);
  if (exists(back_) && source != destination) bucket.shapes[source < destination] = shape_of(back_, 1);
  return bucket;
}

/// The way from the lower host comes first, so that the order does not depend on which way was asked for.
void Paths::list_uses(std::size_t first_way) {
  uses_.clear();
  const bool is_long = there_.links.size() > most_links_searched;
  std::unordered_map<LinkId, std::size_t> places;
  const auto place_of = [&](LinkId link) -> std::size_t {
    if (is_long) return places.try_emplace(link, uses_.size()).first->second;
    return std::ranges::find(uses_, link, &Use::link) - uses_.begin();
  };
  for (const std::size_t way : {first_way, 1 - first_way}) {
    for (const LinkId link : (way == 0 ? there_ : back_).links) {
      const std::size_t place = place_of(link);
      if (place == uses_.size()) uses_.push_back({link, {}});
      ++uses_[place].crossings[way];
    }
  }
  const auto fatpipes = std::ranges::partition(uses_, [this](const Use& use) { return !links_[use.link].fatpipe; });
  shape_.shared_count = uses_.size() - fatpipes.size();
}

void Paths::store_links(Bucket& bucket) {
  ResourceId* links = bucket.links.data();
  if (uses_.size() > links_in_bucket) {
    bucket.links[0] = ResourceId{long_paths_.size()};
    links = long_paths_.room_for(static_cast<std::uint32_t>(uses_.size()));
    long_paths_.end_at(links + uses_.size());
  }
  std::ranges::transform(uses_, links, [](const Use& use) { return resource_of(use.link); });
}

/// `way` is 0 for the route there, and 1 for the route back.
Paths::ShapeNumber Paths::shape_of(const Route& route, std::size_t way) {
  Seconds latency = 0;
  shape_.narrowest = unbounded;
  for (const LinkId link : route.links) {
    latency += links_[link].latency;
    shape_.narrowest = std::min(shape_.narrowest, links_[link].bandwidth);
  }
  shape_.latency = latency + route.extra_latency;
  shape_.delay = shape_.latency;
  for (const LinkId link : route.links) shape_.delay += settings_.weight_s / links_[link].bandwidth;

  shape_.filling_share = shape_.filling_share_of_pair = unbounded;
  weights_.clear();
  for (const auto& [id, crossings] : uses_) {
    const Link& link = links_[id];
    const double on_a_fatpipe = crossings[way] > 0 ? 1 : crosstraffic_weight;
    const double weight = link.fatpipe ? on_a_fatpipe : crossings[way] + crosstraffic_weight * crossings[1 - way];
    weights_.push_back(weight);
    const double capacity = link.bandwidth * settings_.link_bandwidth_scale;
    shape_.filling_share = std::min(shape_.filling_share, capacity / weight);
    if (link.fatpipe) continue;
    shape_.filling_share_of_pair = std::min(shape_.filling_share_of_pair, capacity / weight_of_pair(crossings));
  }

  const auto latest = std::span(shapes_).last(std::min(shapes_.size(), shapes_compared));
  const auto same = std::ranges::find_if(latest, [&](const PathShape& shape) {
    return shape.has_terms_of(shape_) && shape.filling_share_of_pair == shape_.filling_share_of_pair &&
           shape.shared_count == shape_.shared_count && std::ranges::equal(shape.weights, weights_);
  });
  if (same != latest.end()) return static_cast<ShapeNumber>(&*same - shapes_.data());
  shape_.window_cap = window_cap(settings_, shape_.latency);
  shape_.weights = {weight_lists_.keep(weights_), weights_.size()};
  std::ranges::transform(uses_, weights_.begin(), weight_of_pair, &Use::crossings);
  shape_.weights_of_pair = weight_lists_.keep(weights_);
  shapes_.push_back(shape_);
  return static_cast<ShapeNumber>(shapes_.size() - 1);
}

}  // namespace mpr
