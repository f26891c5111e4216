#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/types.h"

namespace mpr {

/// Tells nobody where items stand, for heaps that only ever lose their top.
struct Untracked {
  template <class Item>
  void operator()(const Item& /*item*/, std::uint32_t /*position*/) const {}
};

/// A four-way min-heap. Calls that move items report each new position to `track(item, position)`, so that the owner
/// can change or erase any item later. Four ways halve the depth, and the children share a cache line or two.
template <class Item>
class Heap {
 public:
  struct Node {
    double key;
    Item item;
  };

  bool empty() const { return nodes_.empty(); }
  std::size_t size() const { return nodes_.size(); }
  double top_key() const { return nodes_.empty() ? unbounded : nodes_.front().key; }
  const Node& operator[](std::uint32_t position) const { return nodes_[position]; }
  auto begin() const { return nodes_.begin(); }
  auto end() const { return nodes_.end(); }

  template <class Track = Untracked>
  void push(double key, Item item, Track track = {}) {
    nodes_.emplace_back();
    rise(static_cast<std::uint32_t>(nodes_.size() - 1), {key, item}, track);
  }

  template <class Track = Untracked>
  Node pop(Track track = {}) {
    const Node top = nodes_.front();
    erase(0, track);
    return top;
  }

  template <class Track>
  void erase(std::uint32_t position, Track track) {
    const Node last = nodes_.back();
    nodes_.pop_back();
    if (position < nodes_.size()) replace(position, last, track);
  }

  template <class Track>
  void rekey(std::uint32_t position, double key, Track track) {
    replace(position, {key, nodes_[position].item}, track);
  }

  /// Visits the nodes whose key is below `limit`, and leaves them in place.
  template <class Visit>
  void visit_below(double limit, Visit visit, std::uint32_t position = 0) const {
    if (position >= nodes_.size() || nodes_[position].key >= limit) return;
    visit(nodes_[position]);
    for (std::uint32_t child = 1; child <= ways; ++child) visit_below(limit, visit, position * ways + child);
  }

 private:
  static constexpr std::uint32_t ways = 4;

  template <class Track>
  void replace(std::uint32_t position, Node node, Track track) {
    if (position > 0 && node.key < nodes_[(position - 1) / ways].key) {
      rise(position, node, track);
    } else {
      sink(position, node, track);
    }
  }

  template <class Track>
  void rise(std::uint32_t position, Node node, Track track) {
    while (position > 0) {
      const std::uint32_t parent = (position - 1) / ways;
      if (nodes_[parent].key <= node.key) break;
      put(position, nodes_[parent], track);
      position = parent;
    }
    put(position, node, track);
  }

  template <class Track>
  void sink(std::uint32_t position, Node node, Track track) {
    const auto count = static_cast<std::uint32_t>(nodes_.size());
    for (std::uint32_t first = position * ways + 1; first < count; first = position * ways + 1) {
      const std::uint32_t child = least_of(first, count - 1);
      if (node.key <= nodes_[child].key) break;
      put(position, nodes_[child], track);
      position = child;
    }
    put(position, node, track);
  }

  /// Written without branches: which child is least cannot be predicted.
  std::uint32_t least_of(std::uint32_t first, std::uint32_t last) const {
    const auto lesser = [this](std::uint32_t a, std::uint32_t b) {
      return a + (b - a) * static_cast<std::uint32_t>(nodes_[b].key < nodes_[a].key);
    };
    return lesser(lesser(first, std::min(first + 1, last)),
                  lesser(std::min(first + 2, last), std::min(first + 3, last)));
  }

  template <class Track>
  void put(std::uint32_t position, const Node& node, Track track) {
    nodes_[position] = node;
    track(node.item, position);
  }

  std::vector<Node> nodes_;
};

}  // namespace mpr
