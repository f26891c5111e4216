#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mpr {

/// Two numbers side by side in one register, as every 64-bit processor has.
struct NarrowLanes {
  static constexpr std::size_t count = 2;
  using Reals [[gnu::vector_size(16)]] = double;
  using Bits [[gnu::vector_size(16)]] = std::uint64_t;

  static double lowest_of(const Reals& reals) { return std::min(reals[0], reals[1]); }
  static std::uint64_t union_of(const Bits& bits) { return bits[0] | bits[1]; }
};

/// Four. They are passed by reference only, since how they are passed by value depends on the instruction set.
struct WideLanes {
  static constexpr std::size_t count = 4;
  using Reals [[gnu::vector_size(32)]] = double;
  using Bits [[gnu::vector_size(32)]] = std::uint64_t;

  static double lowest_of(const Reals& reals) {
    const auto low = __builtin_shufflevector(reals, reals, 0, 1);
    const auto high = __builtin_shufflevector(reals, reals, 2, 3);
    return NarrowLanes::lowest_of(low < high ? low : high);
  }
  static std::uint64_t union_of(const Bits& bits) {
    return NarrowLanes::union_of(__builtin_shufflevector(bits, bits, 0, 1) | __builtin_shufflevector(bits, bits, 2, 3));
  }
};

template <class Vector, class Number>
void load_lanes(Vector& vector, const Number& first) {
  std::memcpy(&vector, &first, sizeof vector);
}
template <class Reals>
void lower_lanes(Reals& reals, const Reals& others) {
  reals = reals < others ? reals : others;
}

#ifdef __x86_64__
inline bool has_wide_lanes() { return __builtin_cpu_supports("avx2") != 0; }

template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto with_wide_lanes(Work work) {
  return work(WideLanes{});
}
#else
inline bool has_wide_lanes() { return false; }

template <class Work>
auto with_wide_lanes(Work work) {
  return work(NarrowLanes{});
}
#endif

/// Calls `work` with one of the two, compiled for registers of that size. `wide` needs `has_wide_lanes`.
template <class Work>
auto with_lanes(bool wide, Work work) {
  return wide ? with_wide_lanes(work) : work(NarrowLanes{});
}

}  // namespace mpr
