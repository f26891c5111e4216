#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

#include "engine/heap.h"

namespace mpr {

/// Items by key, lowest first, where a million may come at once. A heap of those misses the cache at most of its
/// levels. So a large heap is sorted into a *run*.
template <class Item>
class BulkQueue {
 public:
  using Node = typename Heap<Item>::Node;

  bool empty() const { return size() == 0; }
  std::uint32_t size() const { return heap_.size() + run_.size(); }
  double top_key() const { return std::min(heap_.top_key(), first_of_run()); }

  void push(double key, Item item) { heap_.push(key, item); }
  Item pop() {
    if (heap_.size() > largest_heap + run_.size() / 8) [[unlikely]]
      merge_heap();
    return !run_.empty() && first_of_run() <= heap_.top_key() ? run_.pop().item : heap_.pop().item;
  }
  void trim() { run_.trim(); }

  /// Visits the items whose key is below `limit`, in no set order.
  template <class Visit>
  void visit_below(double limit, const Visit& visit) const {
    heap_.visit_below(limit, [&](const Node& node) { visit(node.item); });
    for (const Node* node = run_.end(); node != run_.begin() && node[-1].key < limit;) visit((--node)->item);
  }

 private:
  static constexpr std::uint32_t largest_heap = 4096;

  double first_of_run() const { return run_.empty() ? unbounded : run_.end()[-1].key; }

  [[gnu::noinline]] void merge_heap() {
    // Ties go by item, so that the records of a burst are read in the order in which they lie.
    const auto is_later = [](const Node& a, const Node& b) {
      return (a.key > b.key) | ((a.key == b.key) & (a.item > b.item));
    };
    Buffer<Node> more = heap_.take_nodes();
    boost::sort::pdqsort_branchless(more.begin(), more.end(), is_later);
    if (run_.empty()) return std::swap(run_, more);
    const std::uint32_t before = run_.size();
    run_.end_at(std::ranges::copy(more, run_.room_for(more.size())).out);
    std::inplace_merge(run_.begin(), run_.begin() + before, run_.end(), is_later);
  }

  Heap<Item> heap_;
  Buffer<Node> run_;  ///< From the last to the first.
};

}  // namespace mpr
