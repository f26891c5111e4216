#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mpi/message.h"

namespace mpr {

/// Any number of unmatched sends to one rank, or of its unmatched receives, in posting order.
///
/// The match is nearly always near the front, and is found by looking. A queue in which it was not gets a hash index,
/// so a search takes constant time at any length.
class MatchQueue {
 public:
  /// Valid until the next `push` or `find`.
  using Position = std::uint32_t;

  struct Entry {
    Envelope envelope;
    MessageId message;  ///< None once it is erased.
  };

  explicit MatchQueue(Role role) : role_(role) {}

  bool empty() const { return count_ == 0; }
  std::span<const Entry> entries() const { return entries_; }

  void push(Envelope envelope, MessageId message);
  void erase(Position position);
  /// The oldest post that matches one of the other role, or none.
  Position find(Envelope other);
  /// The same among those from `start` on, by looking at each.
  Position find_from(Position start, Envelope other) const;

 private:
  static constexpr std::uint32_t looks_before_index = 32;
  static constexpr std::uint32_t no_node = none<std::uint32_t>;

  // The index: chains of posts in posting order, by the hash of a pattern, which is an envelope with some fields made
  // wildcards. A receive is under its own pattern, and a send under each kind of pattern that has been sought.
  struct Node {
    Position position;
    std::uint32_t next;
  };
  struct Chain {
    std::uint32_t first = no_node;
    std::uint32_t last = no_node;
  };

  bool has_match_at(Position position, const Envelope& other) const {
    return matches(role_, entries_[position].envelope, other) && entries_[position].message != none<MessageId>;
  }
  Position find_in_index(const Envelope& other);
  Position find_in_chain(Chain& chain, const Envelope& other);
  void add_nodes(Position position);
  void close_gaps();
  void build_index();
  Chain& chain_of(const Envelope& envelope, unsigned pattern_kind);

  Role role_;
  Position front_ = 0;  ///< All before it are erased.
  std::uint32_t count_ = 0;
  unsigned pattern_kinds_ = 0;  ///< One bit for each.
  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
  std::vector<Chain> chains_;  ///< Empty while there is no index.
};

}  // namespace mpr
