#pragma once

#include <cstddef>
#include <cstdint>

#include "base/types.h"

/// docs/trace-format.md lists these.
namespace mpr::trace_limits {

inline constexpr Rank ranks = Rank{1} << 24;
/// Holds an alltoallv of a million ranks.
inline constexpr std::size_t line_bytes = std::size_t{32} << 20;
inline constexpr std::uint32_t lines_in_file = 4'000'000'000;
inline constexpr Bytes message_bytes = 1'000'000'000'000'000;
/// Over all members, so that schedules can add sizes up without overflow.
inline constexpr Bytes collective_bytes = 4'000'000'000'000'000'000;
/// Flops or seconds.
inline constexpr double amount = 1e30;
inline constexpr std::size_t members_of_all_communicators = std::size_t{1} << 27;

}  // namespace mpr::trace_limits
