#pragma once

#include <algorithm>
#include <deque>

#include "engine/heap.h"

namespace mpr {

/// Items by due date. Those that come in order, as the latencies of like messages do, bypass the heap.
template <class Item>
class TimerQueue {
 public:
  using Node = typename Heap<Item>::Node;

  Seconds next_date() const { return next_date_; }

  void push(Seconds due, Item item) {
    next_date_ = std::min(next_date_, due);
    if (in_order_.empty() || in_order_.back().key <= due) return in_order_.push_back({due, item});
    others_.push(due, item);
  }

  Node pop() {
    Node first;
    if (others_.top_key() == next_date_) {
      first = others_.pop();
    } else {
      first = in_order_.front();
      in_order_.pop_front();
    }
    next_date_ = std::min(others_.top_key(), in_order_.empty() ? unbounded : in_order_.front().key);
    return first;
  }

 private:
  Seconds next_date_ = unbounded;
  std::deque<Node> in_order_;
  Heap<Item> others_;
};

}  // namespace mpr
