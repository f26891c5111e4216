#pragma once

namespace mpr {

/// Starts fetching the cache line at `address`, which need not be valid.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one without effect, and drops the calls to it.
  asm volatile("");
}

}  // namespace mpr
