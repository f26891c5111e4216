#pragma once

#include <cstdint>
#include <utility>

#include "base/prefetch.h"
#include "base/types.h"
#include "engine/buffer.h"

namespace mpr {

/// Tells nobody where items stand, for heaps that only ever lose their top.
struct Untracked {
  template <class Item>
  void operator()(const Item& /*item*/, std::uint32_t /*position*/) const {}
};

/// A binary min-heap. Calls that move items report each new position to `track(item, position)`, so that the owner can
/// erase any item later, which the standard heaps do not allow.
template <class Item>
class Heap {
 public:
  struct Node {
    double key;
    Item item;
  };

  bool empty() const { return nodes_.empty(); }
  std::uint32_t size() const { return nodes_.size(); }
  double top_key() const { return nodes_.empty() ? unbounded : nodes_[0].key; }
  const Node& operator[](std::uint32_t position) const { return nodes_[position]; }
  const Node* begin() const { return nodes_.begin(); }
  const Node* end() const { return nodes_.end(); }

  template <class Track = Untracked>
  void push(double key, Item item, Track track = {}) {
    nodes_.end_at(nodes_.room_for(1) + 1);
    rise(nodes_.size() - 1, {key, item}, track);
  }

  Buffer<Node> take_nodes() { return std::exchange(nodes_, {}); }

  Node pop() {
    const Node top = nodes_[0];
    erase(0, Untracked{});
    return top;
  }

  /// Lets the hole sink to the bottom, where the last node most likely belongs: one comparison a level, and no branch.
  template <class Track>
  void erase(std::uint32_t position, Track track) {
    const Node last = nodes_.pop();
    const std::size_t count = nodes_.size();
    if (position == count) return;
    Node* const nodes = nodes_.begin();
    std::size_t hole = position;
    for (std::size_t child = 2 * hole + 1; child + 1 < count; child = 2 * hole + 1) {
      prefetch(nodes + 4 * child + 4);
      prefetch(nodes + 4 * child + 8);
      child += nodes[child + 1].key < nodes[child].key;
      put(nodes, hole, nodes[child], track);
      hole = child;
    }
    if (2 * hole + 2 == count) {
      put(nodes, hole, nodes[count - 1], track);
      hole = count - 1;
    }
    rise(hole, last, track);
  }

  /// These two leave the nodes in no order until `restore_order`. For a few nodes, looking at all costs less.
  template <class Track>
  void push_unordered(double key, Item item, Track track) {
    track(item, nodes_.size());
    nodes_.push({key, item});
  }
  template <class Track>
  void erase_unordered(std::uint32_t position, Track track) {
    put(nodes_.begin(), position, nodes_.pop(), track);
  }
  template <class Track>
  void restore_order(Track track) {
    for (std::uint32_t position = 1; position < size(); ++position) rise(position, nodes_[position], track);
  }

  /// Visits the nodes whose key is below `limit`, and leaves them in place.
  template <class Visit>
  void visit_below(double limit, const Visit& visit) const {
    if (top_key() < limit) visit_from(0, limit, visit);
  }

 private:
  template <class Visit>
  void visit_from(std::size_t position, double limit, const Visit& visit) const {
    const Node* const nodes = nodes_.begin();
    visit(nodes[position]);
    for (const std::size_t child : {2 * position + 1, 2 * position + 2}) {
      if (child < nodes_.size() && nodes[child].key < limit) visit_from(child, limit, visit);
    }
  }

  template <class Track>
  void rise(std::size_t hole, Node node, Track track) {
    Node* const nodes = nodes_.begin();
    for (; hole > 0 && node.key < nodes[(hole - 1) / 2].key; hole = (hole - 1) / 2) {
      put(nodes, hole, nodes[(hole - 1) / 2], track);
    }
    put(nodes, hole, node, track);
  }

  template <class Track>
  static void put(Node* nodes, std::size_t position, Node node, Track track) {
    nodes[position] = node;
    track(node.item, static_cast<std::uint32_t>(position));
  }

  Buffer<Node> nodes_;
};

}  // namespace mpr
