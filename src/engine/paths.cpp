#include "engine/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace mpr {
namespace {

constexpr double crosstraffic_weight = 0.05;
constexpr std::size_t fewest_buckets = 16;
constexpr std::size_t cheap_buckets = 1024;
/// The cache starts afresh at this size, and so never takes more than some tens of megabytes.
constexpr std::size_t most_buckets = std::size_t{1} << 17;
/// A program that overflows it finds most paths anew anyway, and is spared the misses of a large table for a while.
constexpr std::size_t small_rounds_after_overflow = 16 * most_buckets / cheap_buckets;
constexpr std::uint32_t most_cached_links = 1U << 22;
/// A shape that is not among the latest so many is stored again.
constexpr std::size_t shapes_compared = 64;
/// A longer way there and back, as round a large torus, gets an index of its links, and no signature.
constexpr std::size_t most_links_searched = 250;

/// Each further look costs a cache line, so the table stays sparse; and while that is cheap, a branch too.
bool has_room(std::size_t buckets, std::size_t paths) { return (buckets < cheap_buckets ? 16 : 3) * paths < buckets; }

bool exists(const Route& route) { return !route.links.empty() || route.extra_latency > 0; }

double weight_of_pair(const std::array<int, 2>& crossings) {
  return (1 + crosstraffic_weight) * (crossings[0] + crossings[1]);
}

}  // namespace

Paths::Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings,
             const FairShare* shares)
    : platform_(platform),
      links_(links, &links != &platform.links()),
      settings_(settings),
      shares_(shares),
      reversal_(settings.crosstraffic ? 32 : 0) {
  free_buckets(fewest_buckets);
}

void Paths::find_route(HostId source, HostId destination, Route& route) const {
  try {
    platform_.find_route(source, destination, route);
  } catch (const Error& error) {
    throw ReplayFailure(error.diagnostic());
  }
}

/// The table keeps the size that its paths have earned, so that forgetting costs no more than learning did.
void Paths::forget() {
  if (path_count_ == 0) return;
  std::size_t size = buckets_.size();
  while (size > fewest_buckets && has_room(size / 2, path_count_)) size /= 2;
  drop_paths(size);
  shapes_.clear();
  shapes_by_signature_.clear();
  if (!weight_lists_.is_worth_clearing()) return;
  weight_lists_.keep_only(shares_ != nullptr ? shares_->weights_in_use() : std::unordered_set<const double*>());
}

void Paths::drop_paths(std::size_t bucket_count) {
  free_buckets(bucket_count);
  path_count_ = 0;
  long_paths_.clear();
}

void Paths::free_buckets(std::size_t count) {
  buckets_.resize(count);
  shift_ = 64 - std::countr_zero(count);
  for (Bucket& bucket : buckets_) {
    bucket.key = no_key;
    bucket.shapes = {no_shape, no_shape};
  }
}

void Paths::make_room() {
  const bool has_many_shapes = std::max(shapes_.size(), shapes_by_signature_.size()) + 2 > no_shape;
  if (long_paths_.size() > most_cached_links || has_many_shapes || weight_lists_.is_worth_clearing()) return forget();
  if (has_room(buckets_.size(), path_count_)) return;
  if (buckets_.size() == most_buckets) rounds_to_stay_small_ = small_rounds_after_overflow;
  if (rounds_to_stay_small_ > 0) {
    --rounds_to_stay_small_;
    return drop_paths(cheap_buckets);
  }
  const Buckets old = std::exchange(buckets_, {});
  free_buckets(2 * old.size());
  for (const Bucket& bucket : old) {
    if (bucket.key != no_key) bucket_of(bucket.key) = bucket;
  }
}

const Paths::Bucket& Paths::add(HostId source, HostId destination) {
  find_route(source, destination, there_);
  if (!exists(there_)) {
    throw ReplayFailure({.message = fmt::format("the platform has no route from host '{}' to host '{}'",
                                                platform_.name_of(source), platform_.name_of(destination)),
                         .remedy = source == destination
                                       ? "give the host a loopback link, or put its ranks on other hosts"
                                       : "declare that route, or put the ranks on connected hosts"});
  }
  if (settings_.crosstraffic) find_route(destination, source, back_);
  list_uses(source > destination);

  make_room();
  ++path_count_;
  const std::uint64_t key = key_of(source, destination);
  Bucket& bucket = bucket_of(key);
  bucket.key = key;
  store_links(bucket);
  const auto [there, back] = shapes_of_both_ways();
  bucket.shapes[source > destination] = there;
  if (source != destination) bucket.shapes[source < destination] = back;
  return bucket;
}

std::array<Paths::ShapeNumber, 2> Paths::shapes_of_both_ways() {
  if (const auto known = shapes_by_signature_.find(signature_); known != shapes_by_signature_.end())
    return known->second;
  const std::array shapes = {shape_of(there_, 0), exists(back_) ? shape_of(back_, 1) : no_shape};
  if (!signature_.empty()) shapes_by_signature_.emplace(signature_, shapes);
  return shapes;
}

/// The way from the lower host comes first, so that the order does not depend on which way was asked for.
void Paths::list_uses(std::size_t first_way) {
  uses_.clear();
  const std::size_t length = there_.links.size() + back_.links.size();
  const bool is_long = length > most_links_searched;
  const bool has_signature = !is_long && links_.are_known() && there_.extra_latency == 0 && back_.extra_latency == 0;
  signature_.resize(has_signature ? 2 + 2 * length : 0);
  char* signature = signature_.data();
  const auto sign = [&](std::size_t first, std::size_t second) {
    *signature++ = static_cast<char>(first);
    *signature++ = static_cast<char>(second);
  };
  if (has_signature) sign(first_way, there_.links.size());
  std::unordered_map<LinkId, std::size_t> places;
  const auto place_of = [&](LinkId link) -> std::size_t {
    if (is_long) return places.try_emplace(link, uses_.size()).first->second;
    std::size_t found = uses_.size();
    for (std::size_t place = 0; place < uses_.size(); ++place) found = uses_[place].link == link ? place : found;
    return found;
  };
  for (const std::size_t way : {first_way, 1 - first_way}) {
    for (const LinkId link : (way == 0 ? there_ : back_).links) {
      const std::size_t place = place_of(link);
      if (place == uses_.size()) uses_.push_back({link, {}});
      ++uses_[place].crossings[way];
      if (has_signature) sign(place, links_.kind_of(link));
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
