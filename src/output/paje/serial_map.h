#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace mpr {

/// Values by serial numbers that rise, and are mostly taken out again soon. The recent ones lie in a ring, and only
/// one that is still there when its place comes round moves to a hash table. With such a table alone, its cache misses
/// took an eighth of a halo exchange's replay into a Paje file.
template <class Value>
class SerialMap {
 public:
  /// `recent` is how many numbers usually pass before a value is taken.
  explicit SerialMap(std::size_t recent) : ring_(std::bit_ceil(std::min(recent, largest_ring))) {}

  void add(std::uint64_t serial, const Value& value) {
    Entry& entry = place_of(serial);
    if (entry.serial != vacant) older_.emplace(entry.serial, entry.value);
    entry = {serial, value};
  }

  std::optional<Value> take(std::uint64_t serial) {
    if (Entry& entry = place_of(serial); entry.serial == serial) return std::exchange(entry, {}).value;
    const auto node = older_.extract(serial);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }

  /// In no order.
  std::vector<Value> take_all() {
    std::vector<Value> values;
    for (const auto& [serial, value] : std::exchange(older_, {})) values.push_back(value);
    for (Entry& entry : ring_) {
      if (entry.serial != vacant) values.push_back(std::exchange(entry, {}).value);
    }
    return values;
  }

 private:
  static constexpr std::size_t largest_ring = std::size_t{1} << 17;
  static constexpr std::uint64_t vacant = UINT64_MAX;

  struct Entry {
    std::uint64_t serial = vacant;
    Value value{};
  };

  Entry& place_of(std::uint64_t serial) { return ring_[serial & (ring_.size() - 1)]; }

  std::vector<Entry> ring_;
  std::unordered_map<std::uint64_t, Value> older_;
};

}  // namespace mpr
