#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/prefetch.h"
#include "engine/fair_share.h"
#include "engine/link_kinds.h"
#include "engine/weight_lists.h"
#include "platform/platform.h"
#include "settings/settings.h"

namespace mpr {

/// All that the network model needs to know of a route, but for which links it takes.
struct PathShape {
  Seconds latency = 0;
  double delay = 0;                  ///< The latency, and S over the bandwidth of each link.
  double narrowest = unbounded;      ///< The route's smallest bandwidth; unbounded if it has no link.
  double filling_share = unbounded;  ///< The share at which one of its links is full.
  double window_cap = unbounded;     ///< What TCP's window lets through.
  std::size_t shared_count = 0;
  std::span<const double> weights;  ///< On the shared links, then on the fat pipes; cross-traffic included.
  // With cross-traffic: of a flow this way and one the other way together, on the shared links.
  double filling_share_of_pair = unbounded;
  const double* weights_of_pair = nullptr;

  /// Whether flows of the two shapes have the same latency, penalty and cap.
  bool has_terms_of(const PathShape& other) const {
    return latency == other.latency && delay == other.delay && narrowest == other.narrowest &&
           filling_share == other.filling_share;
  }
  double penalty() const { return latency > 0 ? delay : 1; }
};

inline double window_cap(const NetworkSettings& settings, Seconds latency) {
  return latency > 0 && settings.tcp_gamma > 0 ? settings.tcp_gamma / (2 * latency) : unbounded;
}

/// The way from one host to another. It lasts until the next is asked for.
struct Path {
  const PathShape& shape;
  std::span<const ResourceId> links;  ///< In the order of the shape's weights.

  FairShare::Uses shared_uses() const { return {links.first(shape.shared_count), shape.weights.data()}; }
};

inline ResourceId resource_of(LinkId link) { return static_cast<ResourceId>(index_of(link)); }
inline LinkId link_of(ResourceId resource) { return static_cast<LinkId>(index_of(resource)); }

/// Works out paths, and remembers the recent ones: most programs talk to the same few partners again and again.
/// A cluster's paths have only a few shapes, and cross-traffic makes the two ways between hosts use the same links.
/// So both most often fit one cache line, which counts: on 512 ranks, two lines for each way cost a tenth of the time.
class Paths {
 public:
  /// `links` are the platform's, with their present figures. The weights of a path last while a flow of `shares` has
  /// them.
  Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings,
        const FairShare* shares = nullptr);

  /// Throws ReplayFailure if there is no route.
  Path between(HostId source, HostId destination) {
    const std::uint64_t key = key_of(source, destination);
    const std::size_t way = source > destination;
    const Bucket* bucket = &bucket_of(key);
    if (bucket->shapes[way] == no_shape) bucket = &add(source, destination);
    const PathShape& shape = shapes_[bucket->shapes[way]];
    const std::size_t count = shape.weights.size();
    return {shape, {count <= links_in_bucket ? bucket->links.data() : &long_paths_[index_of(bucket->links[0])], count}};
  }

  /// Starts fetching a path that will soon be asked for.
  void prefetch(HostId source, HostId destination) const {
    mpr::prefetch(&buckets_[first_place_of(key_of(source, destination))]);
  }

  /// The links in travel order, without the way back. Valid until the next call of anything here.
  std::span<const LinkId> route(HostId source, HostId destination) {
    find_route(source, destination, there_);
    return there_.links;
  }

  /// For when a link's figures have changed.
  void forget();

 private:
  using ShapeNumber = std::uint16_t;
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};
  static constexpr ShapeNumber no_shape = none<ShapeNumber>;
  static constexpr std::size_t links_in_bucket = 13;

  struct Bucket {
    std::uint64_t key = no_key;
    std::array<ShapeNumber, 2> shapes = {no_shape, no_shape};  ///< From the host of lower number, and from the other.
    std::array<ResourceId, links_in_bucket> links{};  ///< Or, if they do not fit, their place in `long_paths_`.
  };
  static_assert(sizeof(Bucket) == cache_line);
  using Buckets = std::vector<Bucket, TableAllocator<Bucket>>;

  /// How often the route there and the route back cross a link.
  struct Use {
    LinkId link;
    std::array<int, 2> crossings;
  };

  std::uint64_t key_of(HostId source, HostId destination) const {
    const std::uint64_t key = std::uint64_t{index_of(source)} << 32 | index_of(destination);
    return std::min(key, std::rotl(key, reversal_));
  }
  std::size_t first_place_of(std::uint64_t key) const { return ((key ^ key >> 29) * 0x9e3779b97f4a7c15) >> shift_; }
  /// The key's bucket, or the free one that it would take.
  Bucket& bucket_of(std::uint64_t key) {
    std::size_t place = first_place_of(key);
    while (buckets_[place].key != key && buckets_[place].key != no_key) place = (place + 1) & (buckets_.size() - 1);
    return buckets_[place];
  }
  void find_route(HostId source, HostId destination, Route& route) const;
  const Bucket& add(HostId source, HostId destination);
  void make_room();
  void drop_paths(std::size_t bucket_count);
  void free_buckets(std::size_t count);
  void list_uses(std::size_t first_way);
  void store_links(Bucket& bucket);
  std::array<ShapeNumber, 2> shapes_of_both_ways();
  ShapeNumber shape_of(const Route& route, std::size_t way);

  const Platform& platform_;
  LinkKinds links_;
  const NetworkSettings& settings_;
  const FairShare* shares_;
  int reversal_;     ///< The rotation that turns a key into that of the way back, if the two share a bucket; else 0.
  Buckets buckets_;  ///< A hash table.
  int shift_ = 0;    ///< Takes a hash to a place in it.
  std::size_t path_count_ = 0;
  std::size_t rounds_to_stay_small_ = 0;
  std::vector<PathShape> shapes_;
  std::unordered_map<std::string, std::array<ShapeNumber, 2>> shapes_by_signature_;  ///< There and back.
  WeightLists weight_lists_;
  Buffer<ResourceId> long_paths_;

  // The path being worked out.
  Route there_;
  Route back_;
  PathShape shape_;
  std::vector<double> weights_;
  std::vector<Use> uses_;
  std::string signature_;  ///< All that its shapes depend on, or nothing if that is not known.
};

}  // namespace mpr
