#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "mpi/message.h"

namespace mpr {

/// The strands that wait for a turn, first in, first out: a ring that grows.
class ReadyQueue {
 public:
  bool empty() const { return front_ == end_; }
  std::size_t size() const { return end_ - front_; }
  /// Counted from the front.
  StrandId operator[](std::size_t position) const { return ring_[(front_ + position) & mask_]; }

  void push(StrandId id) {
    if (size() > mask_) [[unlikely]]
      grow();
    ring_[end_++ & mask_] = id;
  }
  StrandId pop() { return ring_[front_++ & mask_]; }

 private:
  [[gnu::noinline]] void grow() {
    std::ranges::rotate(ring_, ring_.begin() + static_cast<std::ptrdiff_t>(front_ & mask_));
    front_ = 0;
    end_ = ring_.size();
    ring_.resize(2 * ring_.size());
    mask_ = ring_.size() - 1;
  }

  std::vector<StrandId> ring_ = std::vector<StrandId>(1);
  std::size_t mask_ = 0;
  std::size_t front_ = 0;
  std::size_t end_ = 0;
};

}  // namespace mpr
