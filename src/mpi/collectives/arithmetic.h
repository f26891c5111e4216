#pragma once

#include <algorithm>
#include <bit>

#include "mpi/collectives/call.h"

namespace mpr::coll {

constexpr Bytes kib = 1024;
constexpr Bytes mib = 1024 * kib;

constexpr bool is_power_of_two(Rank number) { return std::has_single_bit(static_cast<unsigned>(number)); }
constexpr Rank power_of_two_within(Rank number) {
  return static_cast<Rank>(std::bit_floor(static_cast<unsigned>(number)));
}
constexpr Count divide_up(Count total, Count parts) { return (total + parts - 1) / parts; }
/// One of `parts` nearly equal parts, of which the larger come first.
constexpr Count even_part(Count total, Count parts, Count index) {
  return total / parts + (index < total % parts ? 1 : 0);
}

/// A buffer cut between elements into segments of a given size, of which the last may be shorter.
class Segments {
 public:
  Segments(const Blocks& buffer, Bytes size)
      : total_(buffer.count), each_(buffer.bytes() > size ? size / buffer.unit : buffer.count), unit_(buffer.unit) {}

  Count number() const { return total_ == 0 ? 0 : divide_up(total_, each_); }
  Count full_count() const { return each_; }
  Bytes full_bytes() const { return each_ * unit_; }
  Bytes bytes_of(Count index) const { return std::min(each_, total_ - index * each_) * unit_; }

  /// For algorithms that stream only the full segments, and send the elements left over in another way.
  Count full_number() const { return total_ == 0 ? 0 : total_ / each_; }
  Count left_over() const { return total_ - full_number() * each_; }

 private:
  Count total_;
  Count each_;
  Bytes unit_;
};

}  // namespace mpr::coll
