#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "base/table_allocator.h"

namespace mpr {

/// A growing array of plain records, in 16 bytes, that can be appended to without a branch: reserve room, write each
/// candidate at the end, and step past it only if it is wanted. In the solver's loops that choice cannot be predicted.
template <class T>
class Buffer {
 public:
  bool empty() const { return size_ == 0; }
  bool is_full() const { return size_ == capacity_; }
  std::uint32_t size() const { return size_; }
  std::uint32_t room() const { return capacity_ - size_; }
  T* begin() const { return items_.get(); }
  T* end() const { return items_.get() + size_; }
  T& operator[](std::uint32_t position) const { return items_[position]; }

  /// Returns the end, after which `count` records may be written. `end_at` then says how many were kept.
  T* room_for(std::uint32_t count) {
    if (capacity_ - size_ < count) [[unlikely]]
      grow(count);
    return end();
  }
  void end_at(const T* end) { size_ = static_cast<std::uint32_t>(end - begin()); }
  void resize_in_room(std::uint32_t size) { size_ = size; }

  void push(const T& item) {
    *room_for(1) = item;
    ++size_;
  }
  T pop() { return items_[--size_]; }
  void clear() { size_ = 0; }
  /// Gives back the memory of an empty buffer that a burst has made huge, for the next stage of that burst to use.
  void trim() {
    if (capacity_ > 4 * huge_page / sizeof(T) && size_ == 0) [[unlikely]]
      *this = {};
  }

 private:
  struct Release {
    void operator()(T* items) const { release_table(items); }
  };

  [[gnu::noinline]] void grow(std::uint32_t count) {
    const auto capacity = std::max(size_ + count, static_cast<std::uint32_t>(grown_capacity(capacity_, sizeof(T))));
    T* const larger = TableAllocator<T>().allocate(capacity);
    std::uninitialized_copy(begin(), end(), larger);
    items_.reset(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<T[], Release> items_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace mpr
