#pragma once

#include <cstddef>
#include <cstdint>

namespace mpr {

/// Past these a platform is refused, before the memory is taken. docs/platforms.md lists them.
struct PlatformLimits {
  std::uint64_t hosts = 1U << 24;
  std::uint64_t links = 1U << 27;
  std::uint64_t profile_points = 1U << 24;  ///< Over all hosts and links.
  /// Entries in the tables of one Floyd or Dijkstra zone: its members, times those where a path can fork.
  std::uint64_t path_entries = 1U << 29;
};

inline constexpr std::size_t max_platform_bytes = 1U << 30;  ///< With its includes.
inline constexpr std::size_t max_platform_includes = 10000;
inline constexpr std::size_t max_profile_bytes = 1U << 28;
inline constexpr std::uint32_t max_zone_depth = 100;
inline constexpr std::size_t max_topology_levels = 32;  ///< A fat tree's levels, or a torus's dimensions.
/// The links that <cluster> and <cabinet> make can be named elsewhere in the file up to this many in all.
inline constexpr std::uint64_t max_searchable_links = 1U << 20;
inline constexpr double min_profile_period = 1e-6;
inline constexpr std::size_t max_hostfile_bytes = 1U << 30;
inline constexpr std::uint64_t max_hostfile_slots = 1U << 26;

}  // namespace mpr
