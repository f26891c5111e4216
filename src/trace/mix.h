#pragma once

#include <cstdint>

namespace mpr {

/// A hash of `seed` followed by `values`, which are integers or enumerators.
template <class... Values>
constexpr std::uint64_t mix(std::uint64_t seed, Values... values) {
  const auto add = [&](std::uint64_t value) {
    seed = (seed + value + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ (seed >> 32)) * 0xd6e8feb86659fd93;
    seed ^= seed >> 32;
  };
  (add(static_cast<std::uint64_t>(values)), ...);
  return seed;
}

}  // namespace mpr
