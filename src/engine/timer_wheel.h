#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "base/pool.h"
#include "engine/bulk_queue.h"

namespace mpr {

/// Items by due time, where times come in no order. A ring of slots covers the near future, a *tick* each, so most
/// items are put in and taken out in a few steps, with no branch that is hard to predict.
///
/// A slot is a short list, in order. A heap takes the items beyond the ring, and those that belong far down a list. The
/// tick adapts until those two cost about the same.
template <class Item>
class TimerWheel {
 public:
  struct Timer {
    Seconds due = unbounded;
    Item item{};
  };

  TimerWheel() {
    nodes_.take();
    set_tick(0x1p-22);
  }

  Seconds next_time() const { return std::min(first_in_ring_, first_of_others_); }

  [[gnu::always_inline]] void push(Seconds due, const Item& item) {
    const NodeId id = nodes_.take();
    nodes_[id].timer = {due, item};
    if (due < now_ || due >= horizon_) [[unlikely]]
      return push_other(id, due < now_ ? 0 : heap_cost);
    const std::size_t slot = slot_of(due);
    NodeId* link = &slots_[slot];
    for (int passed = 0; nodes_[*link].timer.due < due; link = &nodes_[*link].next) [[unlikely]] {
      --imbalance_;
      if (++passed == longest_walk) return push_other(id, -heap_cost);
    }
    nodes_[id].next = std::exchange(*link, id);
    used_slots_[slot / word_bits] |= bit_of(slot);
    used_words_ |= bit_of(slot / word_bits);
    first_in_ring_ = std::min(first_in_ring_, due);
  }

  /// Takes out the first item, which is due at about `now`. Of those with one time, the last that came most often
  /// goes first. The result is valid until the next `push`.
  [[gnu::always_inline]] const Timer& pop(Seconds now) {
    now_ = now;
    horizon_ = std::min(now + span_, last_horizon_);
    const NodeId id = first_of_others_ < first_in_ring_ ? pop_other() : pop_from_ring();
    nodes_.release(id);
    return nodes_[id].timer;
  }

  /// For when it is empty, and the clock goes back to 0.
  void restart() {
    now_ = 0;
    horizon_ = span_;
  }

  /// Visits the items that are due before `limit`, in no set order.
  template <class Visit>
  void visit_before(Seconds limit, const Visit& visit) const {
    others_.visit_below(limit, [&](NodeId id) { visit(nodes_[id].timer.item); });
    if (first_in_ring_ >= limit) return;
    const std::size_t first = slot_of(first_in_ring_);
    std::size_t slot = first;
    do {
      for (NodeId id = slots_[slot]; nodes_[id].timer.due < limit; id = nodes_[id].next) visit(nodes_[id].timer.item);
      slot = first_used_from((slot + 1) % slot_count);
    } while (slot != first && nodes_[slots_[slot]].timer.due < limit);
  }

 private:
  enum class NodeId : std::uint32_t {};
  /// It has a record that is never due, so that an empty ring needs no test.
  static constexpr NodeId no_node{0};

  struct Node {
    Timer timer;
    NodeId next = no_node;  ///< In its slot.
  };

  static constexpr std::size_t word_bits = 64;
  static constexpr std::size_t slot_count = word_bits * word_bits;
  static constexpr int longest_walk = 8;
  static constexpr int heap_cost = 4;  ///< In steps of a walk.

  static std::uint64_t bit_of(std::size_t place) { return std::uint64_t{1} << place % word_bits; }
  /// Of no bits, the last place.
  static std::size_t lowest_of(std::uint64_t bits) {
    return static_cast<unsigned>(std::countr_zero(bits | bit_of(word_bits - 1)));
  }

  std::size_t slot_of(Seconds due) const {
    return static_cast<std::size_t>(static_cast<std::int64_t>(due * ticks_a_second_)) % slot_count;
  }
  std::size_t first_used_from(std::size_t slot) const {
    const std::size_t word = slot / word_bits;
    const std::uint64_t rest = used_slots_[word] & -bit_of(slot);
    const std::size_t next = (word + 1 + lowest_of(std::rotr(used_words_, static_cast<int>(word + 1)))) % word_bits;
    const std::size_t here = word * word_bits + lowest_of(rest);
    const std::size_t later = next * word_bits + lowest_of(used_slots_[next]);
    return later ^ ((here ^ later) & -static_cast<std::size_t>(rest != 0));
  }
  [[gnu::always_inline]] NodeId pop_from_ring() {
    const std::size_t slot = slot_of(first_in_ring_);
    const NodeId id = std::exchange(slots_[slot], nodes_[slots_[slot]].next);
    const std::uint64_t left = used_slots_[slot / word_bits] ^= std::uint64_t{slots_[slot] == no_node}
                                                                << slot % word_bits;
    used_words_ ^= std::uint64_t{left == 0} << slot / word_bits;
    first_in_ring_ = nodes_[slots_[first_used_from(slot)]].timer.due;
    return id;
  }

  [[gnu::noinline]] NodeId pop_other() {
    const NodeId id = others_.pop();
    first_of_others_ = others_.top_key();
    return id;
  }
  /// A change of tick empties the ring into the heap, and so waits until as much has been wasted anyway.
  [[gnu::noinline]] void push_other(NodeId id, int too_far) {
    others_.push(nodes_[id].timer.due, id);
    imbalance_ += too_far;
    if (std::abs(imbalance_) > heap_cost * static_cast<std::int64_t>(64 + nodes_.in_use() - others_.size())) {
      for (Seconds due = first_in_ring_; due < unbounded; due = first_in_ring_) others_.push(due, pop_from_ring());
      set_tick(std::clamp((std::exchange(imbalance_, 0) > 0 ? 2 : 0.5) / ticks_a_second_, 0x1p-40, 1.0));
    }
    first_of_others_ = others_.top_key();
  }
  void set_tick(Seconds tick) {
    ticks_a_second_ = 1 / tick;
    span_ = (slot_count - 2) * tick;
    last_horizon_ = 0x1p52 * tick;
    horizon_ = 0;
  }

  Seconds first_in_ring_ = unbounded;
  Seconds first_of_others_ = unbounded;
  BulkQueue<NodeId> others_;
  Pool<NodeId, Node> nodes_;
  double ticks_a_second_ = 0;
  Seconds span_ = 0;              ///< Of the ring, less a margin for rounding.
  Seconds now_ = 0;               ///< The ring takes what is due from this
  Seconds horizon_ = 0;           ///< until this,
  Seconds last_horizon_ = 0;      ///< which ends where the clock no longer tells one tick from the next.
  std::int64_t imbalance_ = 0;    ///< What a longer tick would have saved, less what a shorter would.
  std::uint64_t used_words_ = 0;  ///< A bit for each word of `used_slots_` that is not 0.
  std::array<std::uint64_t, word_bits> used_slots_{};
  std::array<NodeId, slot_count> slots_{};
};

}  // namespace mpr
