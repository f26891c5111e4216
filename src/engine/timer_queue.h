#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "engine/heap.h"

namespace mpr {

/// Items by due time. Those that come in order, as the latencies of like messages do, wait in a lane and bypass the
/// heap. There are two lanes, since most networks have near and far hosts.
template <class Item>
class TimerQueue {
 public:
  using Node = typename Heap<Item>::Node;

  Seconds next_time() const { return next_time_; }

  void push(Seconds due, Item item) {
    next_time_ = std::min(next_time_, due);
    for (Lane& lane : lanes_) {
      if (lane.last_time <= due) return lane.push({due, item});
    }
    others_.push(due, item);
  }

  /// Takes out the items that are due before `limit`, in no set order. Calls `take(node)` for each.
  template <class Take>
  void take_before(Seconds limit, Take take) {
    if (next_time_ >= limit) return;
    while (others_.top_key() < limit) take(others_.pop());
    for (Lane& lane : lanes_) {
      while (lane.first_time < limit) take(lane.pop());
      if (lane.taken > burst && lane.taken == lane.nodes.size()) [[unlikely]]
        lane = {};
    }
    next_time_ = std::min({others_.top_key(), lanes_[0].first_time, lanes_[1].first_time});
  }

  /// For when it is empty, and the clock goes back to 0.
  void restart() {
    for (Lane& lane : lanes_) lane.last_time = 0;
  }

  template <class Visit>
  void visit_before(Seconds limit, Visit visit) const {
    others_.visit_below(limit, [&](const Node& node) { visit(node.item); });
    for (const Lane& lane : lanes_) {
      for (const Node* node = lane.nodes.begin() + lane.taken; node != lane.nodes.end() && node->key < limit; ++node)
        visit(node->item);
    }
  }

 private:
  /// A lane that has held so many gives its memory back.
  static constexpr std::uint32_t burst = 1 << 20;

  struct Lane {
    Buffer<Node> nodes;
    std::uint32_t taken = 0;
    Seconds first_time = unbounded;
    Seconds last_time = 0;

    void push(const Node& node) {
      constexpr std::uint32_t fewest_dropped = 64;
      // The rest moves to the front only once that costs little for each node taken.
      if (taken >= fewest_dropped + nodes.size() / 2) [[unlikely]]
        nodes.end_at(std::copy(nodes.begin() + std::exchange(taken, 0), nodes.end(), nodes.begin()));
      first_time = std::min(first_time, node.key);
      last_time = node.key;
      // A node that is never due stays behind the last, so that `pop` need not look for the end.
      Node* const end = nodes.room_for(2);
      end[0] = node;
      end[1].key = unbounded;
      nodes.end_at(end + 1);
    }
    Node pop() {
      first_time = nodes[taken + 1].key;
      return nodes[taken++];
    }
  };

  Seconds next_time_ = unbounded;
  std::array<Lane, 2> lanes_;
  Heap<Item> others_;
};

}  // namespace mpr
