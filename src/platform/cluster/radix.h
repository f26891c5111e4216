#pragma once

#include <cstdint>

namespace mpr {

/// A divisor fixed at load time. Routing a cluster is mostly division, which this turns into multiplication.
/// Exact for divisors and dividends below 2^31.
class Radix {
 public:
  explicit Radix(std::uint64_t value)
      : value_(static_cast<std::uint32_t>(value)), inverse_((std::uint64_t{1} << 63) / value + 1) {}

  std::uint32_t value() const { return value_; }

  friend std::uint32_t operator/(std::uint32_t number, const Radix& radix) {
    return static_cast<std::uint32_t>(static_cast<__uint128_t>(radix.inverse_) * (std::uint64_t{number} * 2) >> 64);
  }
  friend std::uint32_t operator%(std::uint32_t number, const Radix& radix) {
    return number - number / radix * radix.value_;
  }

 private:
  std::uint32_t value_;
  std::uint64_t inverse_;
};

}  // namespace mpr
