#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "engine/fair_share.h"
#include "platform/platform.h"
#include "settings/settings.h"

namespace mpr {

/// All that the network model needs to know of the way from one host to another. Its spans last until the next
/// path is asked for.
struct Path {
  Seconds latency = 0;
  double penalty = 1;
  double narrowest = unbounded;          ///< The route's smallest bandwidth.
  double fatpipe_cap = unbounded;        ///< The share at which a fat pipe is full.
  std::span<const FairShare::Use> uses;  ///< The shared links, then the fat pipes; cross-traffic included.
  std::size_t shared_count = 0;
  std::span<const LinkId> route;

  std::span<const FairShare::Use> shared_uses() const { return uses.first(shared_count); }
};

inline ResourceId resource_of(LinkId link) { return static_cast<ResourceId>(index_of(link)); }
inline LinkId link_of(ResourceId resource) { return static_cast<LinkId>(index_of(resource)); }

/// Works out paths, and remembers the recent ones: most programs talk to the same few partners again and again.
class Paths {
 public:
  /// `links` are the platform's, with their present figures.
  Paths(const Platform& platform, const IdVector<LinkId, Link>& links, const NetworkSettings& settings);

  /// Throws Breakdown if there is no route.
  Path between(HostId source, HostId destination) {
    const std::uint64_t key = key_of(source, destination);
    const Bucket* found = &bucket_of(key);
    const Bucket& bucket = found->key == key ? *found : add(source, destination);
    const Entry& entry = entries_[bucket.entry];
    return {entry.latency,
            entry.penalty,
            entry.narrowest,
            entry.fatpipe_cap,
            {uses_.begin() + bucket.first_use, entry.use_count},
            entry.shared_count,
            {routes_.begin() + entry.first_link, entry.link_count}};
  }

  /// Starts fetching a path that will soon be asked for.
  void prefetch(HostId source, HostId destination) const {
    const Bucket& bucket = buckets_[first_place_of(key_of(source, destination))];
    __builtin_prefetch(entries_.begin() + bucket.entry);
    __builtin_prefetch(uses_.begin() + bucket.first_use);
  }

  /// For when a link's figures have changed.
  void forget();

 private:
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};

  /// Says where both parts of a path are, so that they come from memory side by side.
  struct Bucket {
    std::uint64_t key = no_key;
    std::uint32_t entry = 0;
    std::uint32_t first_use = 0;
  };
  using Buckets = std::vector<Bucket, TableAllocator<Bucket>>;

  struct Entry {
    Seconds latency = 0;
    double penalty = 1;
    double narrowest = unbounded;
    double fatpipe_cap = unbounded;
    std::uint32_t use_count = 0;
    std::uint32_t shared_count = 0;
    std::uint32_t first_link = 0;
    std::uint32_t link_count = 0;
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
  void find_route(HostId source, HostId destination);
  void add_uses(std::uint32_t first_use, double weight);

  const Platform& platform_;
  const IdVector<LinkId, Link>& links_;
  const NetworkSettings& settings_;
  Buckets buckets_;  ///< A hash table that is at most half full.
  Buffer<Entry> entries_;
  Buffer<FairShare::Use> uses_;
  Buffer<LinkId> routes_;
  Route route_;
};

}  // namespace mpr
