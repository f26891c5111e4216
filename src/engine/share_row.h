#pragma once

#include <cstdint>
#include <span>

#include "base/types.h"
#include "engine/buffer.h"

namespace mpr::share {

enum class ResourceId : std::uint32_t {};

/// What some flows weigh, together, on each resource that they cross. Changes are appended, and merged when the row is
/// next read.
class Row {
 public:
  /// Some flows on one resource; with negative figures, some that have left it.
  struct Entry {
    double weight;
    ResourceId resource;
    std::int32_t flows;
  };
  /// Scratch space with a place for each resource. It is never cleared: a place counts only if the entry there is the
  /// resource's.
  using Places = std::span<std::uint32_t>;

  Buffer<Entry>& changes() { return entries_; }
  const Buffer<Entry>& entries() const { return entries_; }
  /// Whether there are enough changes to pay for it; fewer will do if the row is about to grow.
  bool wants_merging() const {
    const std::uint32_t changes = entries_.size() - merged_;
    return changes > 64 && (changes > merged_ || (changes > merged_ / 16 && entries_.room() < 32));
  }
  void clear() {
    entries_.clear();
    merged_ = 0;
  }

  /// One entry for each resource that a flow still crosses.
  const Buffer<Entry>& merge(Places places) {
    if (merged_ == entries_.size()) return entries_;
    Entry* const row = entries_.begin();
    std::uint32_t count = merged_;
    for (std::uint32_t place = 0; place < count; ++place) places[index_of(row[place].resource)] = place;
    for (const Entry change : std::span(row + count, entries_.end())) {
      const std::uint32_t place = places[index_of(change.resource)];
      if (place >= count || row[place].resource != change.resource) {
        places[index_of(change.resource)] = count;
        row[count++] = change;
        continue;
      }
      row[place].weight += change.weight;
      row[place].flows += change.flows;
      if (row[place].flows != 0) continue;
      row[place] = row[--count];
      places[index_of(row[place].resource)] = place;
    }
    entries_.end_at(row + count);
    merged_ = count;
    return entries_;
  }

 private:
  Buffer<Entry> entries_;
  std::uint32_t merged_ = 0;  ///< The entries from here on are changes.
};

}  // namespace mpr::share
