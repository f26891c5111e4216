#pragma once

#include <memory>
#include <utility>

#include "base/table_allocator.h"
#include "base/types.h"

namespace mpr {

template <class Id, class T>
using IdTable = IdVector<Id, T, TableAllocator<T>>;

/// Records that come and go, addressed by id. A record that is taken again keeps its old content, and so its
/// buffers. `take` may move all records.
template <class Id, class T>
class Pool {
 public:
  Id take() { return free_count_ > 0 ? free_[--free_count_] : take_next(); }

  Id add(T record) {
    const Id id = take();
    records_[id] = std::move(record);
    return id;
  }

  void release(Id id) {
    free_[free_count_++] = id;
    if (free_count_ == rewinds_at_) [[unlikely]]
      rewind();
  }
  /// Releases all. Ids are then taken in the order of a new pool's.
  void rewind() { free_count_ = taken_ = rewinds_at_ = 0; }

  T& operator[](Id id) { return records_[id]; }
  const T& operator[](Id id) const { return records_[id]; }

  /// No record may be free.
  void reserve(std::size_t count) {
    records_.reserve(count);
    free_ = std::make_unique_for_overwrite<Id[]>(records_.capacity());
  }
  std::size_t in_use() const { return taken_ - free_count_; }
  /// Every id ever taken is below this.
  std::uint32_t extent() const { return static_cast<std::uint32_t>(records_.size()); }

 private:
  /// After a burst the free ids are in no order, and the few that are in use at a time would lie all over a huge table.
  /// So a pool that has given out this many is rewound once they are back. With the sorted ties of BulkQueue, that
  /// takes a tenth off a halo exchange on a million ranks.
  static constexpr std::size_t burst = 1 << 12;

  [[gnu::noinline]] Id take_next() {
    if (taken_ == records_.size()) {
      if (taken_ == records_.capacity()) reserve(grown_capacity(taken_, sizeof(T)));
      records_.emplace_back();
    }
    if (++taken_ >= burst) rewinds_at_ = taken_;
    return static_cast<Id>(taken_ - 1);
  }

  IdTable<Id, T> records_;
  std::unique_ptr<Id[]> free_;  ///< Has room for all ids.
  std::size_t free_count_ = 0;
  std::size_t taken_ = 0;       ///< The ids from this on are free too.
  std::size_t rewinds_at_ = 0;  ///< A value of `free_count_`.
};

/// The entry for `id` in a table that runs beside a pool, which grows to hold it.
template <class Id, class T, class Allocator>
T& beside(IdVector<Id, T, Allocator>& table, Id id) {
  if (index_of(id) >= table.size()) table.resize(index_of(id) + std::size_t{1});
  return table[id];
}

}  // namespace mpr
