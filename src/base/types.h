#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace mpr {

using Seconds = double;
using Flops = double;
using Bytes = std::int64_t;
using Rank = std::int32_t;

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Ids are enumerations over std::uint32_t, so that one kind cannot index another kind's table.
template <class Id>
constexpr std::uint32_t index_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

template <class Id>
inline constexpr Id none = static_cast<Id>(std::numeric_limits<std::uint32_t>::max());

/// A vector indexed by one kind of id.
template <class Id, class T, class Allocator = std::allocator<T>>
class IdVector : public std::vector<T, Allocator> {
 public:
  using std::vector<T, Allocator>::vector;

  T& operator[](Id id) { return std::vector<T, Allocator>::operator[](index_of(id)); }
  const T& operator[](Id id) const { return std::vector<T, Allocator>::operator[](index_of(id)); }

  Id add(T value) {
    this->push_back(std::move(value));
    return static_cast<Id>(this->size() - 1);
  }
};

}  // namespace mpr
