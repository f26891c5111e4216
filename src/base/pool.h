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
  Id take() { return free_count_ > 0 ? free_[--free_count_] : grow(); }

  Id add(T record) {
    const Id id = take();
    records_[id] = std::move(record);
    return id;
  }

  void release(Id id) { free_[free_count_++] = id; }
  /// Ids are then taken in the order of a new pool's.
  void release_all() {
    free_count_ = 0;
    for (std::size_t index = records_.size(); index-- > 0;) release(static_cast<Id>(index));
  }

  T& operator[](Id id) { return records_[id]; }
  const T& operator[](Id id) const { return records_[id]; }

  /// No record may be free.
  void reserve(std::size_t count) {
    records_.reserve(count);
    free_ = std::make_unique_for_overwrite<Id[]>(records_.capacity());
  }
  std::size_t in_use() const { return records_.size() - free_count_; }
  /// Every id ever taken is below this.
  std::uint32_t extent() const { return static_cast<std::uint32_t>(records_.size()); }

 private:
  [[gnu::noinline]] Id grow() {
    if (records_.size() == records_.capacity()) reserve(grown_capacity(records_.size(), sizeof(T)));
    records_.emplace_back();
    return static_cast<Id>(records_.size() - 1);
  }

  IdTable<Id, T> records_;
  std::unique_ptr<Id[]> free_;  ///< Has room for all ids.
  std::size_t free_count_ = 0;
};

/// The entry for `id` in a table that runs beside a pool, which grows to hold it.
template <class Id, class T, class Allocator>
T& beside(IdVector<Id, T, Allocator>& table, Id id) {
  if (index_of(id) >= table.size()) table.resize(index_of(id) + std::size_t{1});
  return table[id];
}

}  // namespace mpr
