#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/fair_share.h"
#include "platform/platform.h"
#include "settings/settings.h"

namespace mpr {

/// All that the network model needs to know of a route, but for which links it takes.
struct PathShape {
  Seconds latency = 0;
  double penalty = 1;
  double narrowest = unbounded;    ///< The route's smallest bandwidth; unbounded if it has no link.
  double fatpipe_cap = unbounded;  ///< The share at which a fat pipe is full.
  std::size_t shared_count = 0;
  std::vector<double> weights;  ///< On the shared links, then on the fat pipes; cross-traffic included.

  bool operator==(const PathShape&) const = default;
};

/// The way from one host to another. It lasts until the next is asked for.
struct Path {
  const PathShape& shape;
  std::span<const ResourceId> links;  ///< In the order of the shape's weights.

  FairShare::Uses shared_uses() const { return {links.first(shape.shared_count), shape.weights.data()}; }
};

inline ResourceId resource_of(LinkId link) { return static_cast<ResourceId>(index_of(link)); }
inline LinkId link_of(ResourceId resource) { return static_cast<LinkId>(index_of(resource)); }

/// Works out paths, and remembers the recent ones: most programs talk to the same few partners again and again.
/// A cluster's paths have only a few shapes, so that one costs little more memory than its list of links.
class Paths {
 public:
  /// `links` are the platform's, with their present figures.
  Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings);

  /// Throws Breakdown if there is no route.
  Path between(HostId source, HostId destination) {
    const std::uint64_t key = key_of(source, destination);
    const Bucket* found = &bucket_of(key);
    const Bucket& bucket = found->key == key ? *found : add(source, destination);
    const PathShape& shape = shapes_[bucket.shape];
    return {shape, {path_links_.begin() + bucket.first_link, shape.weights.size()}};
  }

  /// Starts fetching a path that will soon be asked for.
  void prefetch(HostId source, HostId destination) const {
    __builtin_prefetch(&buckets_[first_place_of(key_of(source, destination))]);
  }

  /// The links in travel order, without the way back. Valid until the next call of anything here.
  std::span<const LinkId> route(HostId source, HostId destination);

  /// For when a link's figures have changed.
  void forget();

 private:
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};

  struct Bucket {
    std::uint64_t key = no_key;
    std::uint32_t shape = 0;
    std::uint32_t first_link = 0;
  };
  using Buckets = std::vector<Bucket, TableAllocator<Bucket>>;

  struct Use {
    LinkId link;
    double weight;
  };

  static std::uint64_t key_of(HostId source, HostId destination) {
    return std::uint64_t{index_of(source)} << 32 | index_of(destination);
  }
  std::size_t first_place_of(std::uint64_t key) const {
    return ((key ^ key >> 29) * 0x9e3779b97f4a7c15) >> (64 - std::countr_zero(buckets_.size()));
  }
  /// The key's bucket, or the free one that it would take.
  Bucket& bucket_of(std::uint64_t key) {
    std::size_t place = first_place_of(key);
    while (buckets_[place].key != key && buckets_[place].key != no_key) place = (place + 1) & (buckets_.size() - 1);
    return buckets_[place];
  }
  const Bucket& add(HostId source, HostId destination);
  void make_room();
  void measure_route(HostId source, HostId destination);
  void add_uses(std::span<const LinkId> route, double weight);
  std::uint32_t number_of_shape();

  const Platform& platform_;
  const IdVector<LinkId, Link>& links_;
  const NetworkSettings& settings_;
  Buckets buckets_;  ///< A hash table that is at most half full.
  std::size_t path_count_ = 0;
  std::vector<PathShape> shapes_;
  Buffer<ResourceId> path_links_;

  // The path being worked out.
  Route route_;
  PathShape shape_;
  std::vector<Use> uses_;
};

}  // namespace mpr
