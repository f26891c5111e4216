#pragma once

#include <memory>

namespace mpr {

/// While it lives, the first gigabyte that the main thread allocates lies in huge pages, where the system has
/// them. A replay reads all over its memory: this spares it four in five page faults and many misses of the TLB, and
/// takes 2 to 6 % off the benchmark's runs. Debian's mimalloc does as well only if MIMALLOC_LARGE_OS_PAGES is in the
/// environment when the process starts. It tunes the whole process's malloc, so it is not for the library.
class HugeHeap {
 public:
  HugeHeap();

 private:
  std::unique_ptr<char[]> filler_;  ///< Takes up the small pages before the first huge one, and is never touched.
};

}  // namespace mpr
