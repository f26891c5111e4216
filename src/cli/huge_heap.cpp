#include "cli/huge_heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <fstream>

#include "base/table_allocator.h"

namespace mpr {
namespace {

bool is_unlimited(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

/// Of a gigabyte that is never touched. Linux refuses it only on a small machine, or under strict accounting.
bool reserve_is_free() {
  constexpr int strict = 2;
  int accounting = strict;
  std::ifstream("/proc/sys/vm/overcommit_memory") >> accounting;
  return accounting != strict && sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) > std::int64_t{4} << 30;
}

std::size_t bytes_to_huge_page(const char* address) { return -reinterpret_cast<std::uintptr_t>(address) % huge_page; }

char* end_of_heap() { return static_cast<char*>(sbrk(0)); }

}  // namespace

HugeHeap::HugeHeap() {
  // Address space that is held in reserve would count against these.
  if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA)) return;
  mallopt(M_TOP_PAD, reserve_is_free() ? 1 << 30 : 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  // Other threads keep their own arenas. In one, they share cache lines, and a replay in legs may take a third longer.

  constexpr std::size_t more_than_is_free = std::size_t{256} << 10;
  const char* const old_end = end_of_heap();
  const std::size_t size = more_than_is_free + bytes_to_huge_page(old_end + more_than_is_free);
  filler_ = std::make_unique_for_overwrite<char[]>(size);
  if (end_of_heap() == old_end) return;  // another allocator stands in for malloc
  char* const start = filler_.get() + size + bytes_to_huge_page(filler_.get() + size);
  madvise(start, static_cast<std::size_t>(end_of_heap() - start), MADV_HUGEPAGE);  // only a hint
}

}  // namespace mpr
