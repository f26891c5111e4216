#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "base/prefetch.h"
#include "base/types.h"
#include "engine/buffer.h"
#include "engine/lanes.h"

namespace mpr {

/// A time for each of some numbered things, under a tree of minima. Unlike a heap it takes the same steps for every
/// change, so that no branch is mispredicted: it suits times that change far more often than they come. The children
/// of a node are one cache line.
template <class Id>
class TournamentTree {
 public:
  TournamentTree() { lines_.push(never); }

  Seconds earliest() const { return earliest_; }
  Seconds time_of(Id id) const {
    const std::size_t line = first_leaves_ + index_of(id) / fan;
    return line < lines_.size() ? lines_[line].times[index_of(id) % fan] : unbounded;
  }

  void prefetch_time(Id id) const {
    prefetch(lines_.begin() + std::min(first_leaves_ + index_of(id) / fan, lines_.size()));
  }

  void set(Id id, Seconds time) {
    if (first_leaves_ + index_of(id) / fan >= lines_.size()) [[unlikely]]
      grow_to(id);
    Line* const lines = lines_.begin();
    for (std::size_t node = fan * first_leaves_ + index_of(id);; node = node / fan - 1) {
      // The siblings are compared while `time` is still being worked out.
      Seconds& own = lines[node / fan].times[node % fan] = unbounded;
      const Seconds of_siblings = lines[node / fan].lowest();
      own = time;
      time = std::min(time, of_siblings);
      if (node < fan) break;
    }
    earliest_ = time;
  }

  /// Those with a time before `limit`, in rising order of id. Valid until the next call.
  std::span<const Id> before(Seconds limit) const {
    for (std::uint32_t line = 0;;) {
      const std::uint64_t early = lines_[line].before(limit);
      if ((early & (early - 1)) != 0 || early == 0) [[unlikely]]
        return several_before(limit, line);
      const std::uint32_t node = fan * line + static_cast<std::uint32_t>(std::countr_zero(early));
      if (line >= first_leaves_) return {&(only_ = Id{node - fan * first_leaves_}), 1};
      line = node + 1;
    }
  }

 private:
  static constexpr std::uint32_t fan = 8;

  struct alignas(cache_line) Line {
    std::array<Seconds, fan> times;

    Seconds lowest() const {
      const auto of_two = [this](std::size_t first) { return std::min(times[first], times[first + 1]); };
      return std::min(std::min(of_two(0), of_two(2)), std::min(of_two(4), of_two(6)));
    }
    /// A bit for each.
    std::uint64_t before(Seconds limit) const {
      NarrowLanes::Bits early{};
#pragma GCC unroll 4
      for (std::size_t child = 0; child < fan; child += 2) {
        NarrowLanes::Reals two;
        load_lanes(two, times[child]);
        early |= two < limit ? NarrowLanes::Bits{1, 2} << child : NarrowLanes::Bits{};
      }
      return NarrowLanes::union_of(early);
    }
  };
  static constexpr Line never = {
      {unbounded, unbounded, unbounded, unbounded, unbounded, unbounded, unbounded, unbounded}};

  /// It goes down a level at a time, so that the misses of the cache overlap.
  [[gnu::noinline]] std::span<const Id> several_before(Seconds limit, std::uint32_t top) const {
    found_.clear();
    found_.push(Id{top});
    for (std::uint32_t first = 0; first < found_.size();) {
      const std::uint32_t end = found_.size();
      const bool are_leaves = index_of(found_[first]) >= first_leaves_;
      // Until the last level, it lists lines and not ids.
      const std::uint32_t offset = are_leaves ? -fan * first_leaves_ : 1;
      Id* out = found_.room_for(fan * (end - first));
      for (const Id line : std::span(found_.begin() + first, end - first)) {
        for (std::uint64_t early = lines_[index_of(line)].before(limit); early != 0; early &= early - 1) {
          *out = Id{fan * index_of(line) + offset + static_cast<std::uint32_t>(std::countr_zero(early))};
          prefetch(lines_.begin() + (are_leaves ? 0 : index_of(*out)));
          ++out;
        }
      }
      found_.end_at(out);
      if (are_leaves) return {found_.begin() + end, out};
      first = end;
    }
    return {};
  }

  /// Only the last level may be short.
  [[gnu::noinline]] void grow_to(Id id) {
    while (index_of(id) / fan > (fan - 1) * first_leaves_) {
      const std::uint32_t old_first = std::exchange(first_leaves_, fan * first_leaves_ + 1);
      const Buffer<Line> old = std::exchange(lines_, {});
      while (lines_.size() < first_leaves_) lines_.push(never);
      for (const Line& line : std::span(old.begin() + old_first, old.end())) lines_.push(line);
      for (std::uint32_t line = lines_.size() - 1; line > 0; --line)
        lines_[(line - 1) / fan].times[(line - 1) % fan] = lines_[line].lowest();
    }
    while (lines_.size() <= first_leaves_ + index_of(id) / fan) lines_.push(never);
  }

  Seconds earliest_ = unbounded;
  std::uint32_t first_leaves_ = 0;  ///< The line that holds the times of the first ids.
  Buffer<Line> lines_;              ///< Line n + 1 holds the children of node n.
  mutable Id only_{};
  mutable Buffer<Id> found_;
};

}  // namespace mpr
