#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "engine/buffer.h"

namespace mpr {

/// Where one short list lies within ShortLists.
struct ListPlace {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
};

/// Millions of short lists in one table, with no allocation for each. A list that outgrows its place gets a new one;
/// doubling bounds the room that it leaves behind.
template <class T>
class ShortLists {
 public:
  T* data() const { return items_.begin(); }
  std::span<T> operator[](const ListPlace& list) const { return {data() + list.first, list.size}; }

  /// Gives the list that size, and no particular content. May move all lists.
  void resize(ListPlace& list, std::uint32_t size) {
    if (size > list.capacity) [[unlikely]]
      place(list, std::bit_ceil(size));
    list.size = size;
  }

 private:
  /// A list that fits a cache line lies in one.
  [[gnu::noinline]] void place(ListPlace& list, std::uint32_t capacity) {
    const std::uint32_t gap = -items_.size() % std::min<std::uint32_t>(capacity, cache_line / sizeof(T));
    list = {.first = items_.size() + gap, .capacity = capacity};
    items_.end_at(items_.room_for(gap + capacity) + gap + capacity);
  }

  Buffer<T> items_;
};

}  // namespace mpr
