#pragma once

#include <cstddef>

namespace mpr {

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Memory that is aligned to a cache line unless it is small, and if large, backed by huge pages where the system has
/// them. Throws std::bad_alloc.
void* allocate_table(std::size_t bytes, std::size_t least_alignment);
void release_table(void* table) noexcept;

/// For a table that is full. Fresh pages cost more than the copy into them, and those not yet used cost nothing; so a
/// large table grows fourfold, until its address space begins to matter.
constexpr std::size_t grown_capacity(std::size_t capacity, std::size_t item_bytes) {
  const std::size_t pages = capacity * item_bytes / huge_page;
  return capacity < 2 ? 4 : capacity * (pages >= 2 && pages <= 64 ? 4 : 2);
}

/// For tables that are read all over: with small pages a large replay keeps missing the TLB.
template <class T>
struct TableAllocator {
  using value_type = T;

  TableAllocator() = default;
  template <class Other>
  explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_table(count * sizeof(T), alignof(T))); }
  void deallocate(T* table, std::size_t /*count*/) noexcept { release_table(table); }
  bool operator==(const TableAllocator&) const = default;
};

}  // namespace mpr
