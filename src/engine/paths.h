#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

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
    const std::uint64_t key = std::uint64_t{index_of(source)} << 32 | index_of(destination);
    const Entry* found = &place_of(key);
    const Entry& entry = found->key == key ? *found : add(key, source, destination);
    return {entry.latency,
            entry.penalty,
            entry.narrowest,
            entry.fatpipe_cap,
            {uses_.data() + entry.first_use, entry.use_count},
            entry.shared_count,
            {routes_.data() + entry.first_link, entry.link_count}};
  }

  /// For when a link's figures have changed.
  void forget();

 private:
  static constexpr std::uint64_t no_key = ~std::uint64_t{0};

  struct Entry {
    std::uint64_t key = no_key;
    Seconds latency = 0;
    double penalty = 1;
    double narrowest = unbounded;
    double fatpipe_cap = unbounded;
    std::uint32_t first_use = 0;
    std::uint32_t use_count = 0;
    std::uint32_t shared_count = 0;
    std::uint32_t first_link = 0;
    std::uint32_t link_count = 0;
  };

  /// The key's entry, or the free one that it would take.
  Entry& place_of(std::uint64_t key) {
    std::size_t place = (key * 0x9e3779b97f4a7c15) >> (64 - std::countr_zero(entries_.size()));
    while (entries_[place].key != key && entries_[place].key != no_key) place = (place + 1) & (entries_.size() - 1);
    return entries_[place];
  }
  const Entry& add(std::uint64_t key, HostId source, HostId destination);
  void make_room();
  void find_route(HostId source, HostId destination);
  void add_uses(std::size_t first_use, double weight);

  const Platform& platform_;
  const IdVector<LinkId, Link>& links_;
  const NetworkSettings& settings_;
  std::vector<Entry> entries_;  ///< A hash table that is at most half full.
  std::size_t count_ = 0;
  std::vector<FairShare::Use> uses_;
  std::vector<LinkId> routes_;
  Route route_;
};

}  // namespace mpr
