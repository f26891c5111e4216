#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "mpi/message.h"

namespace mpr {

/// One rank's unmatched sends, or its unmatched receives, in posting order.
///
/// The match is nearly always near the front, and is found by looking. A queue in which it was not gets a hash index
/// until it is next empty, so a search takes constant time at any length.
class MatchQueue {
 public:
  MessageId front() const { return front_; }

  void push(MessagePool& messages, MessageId id, std::uint64_t ticket) {
    Message& message = messages[id];
    message.ticket = ticket;
    message.previous = back_;
    message.next = none<MessageId>;
    (back_ == none<MessageId> ? front_ : messages[back_].next) = id;
    back_ = id;
    if (index_) add_to_index(messages, id);
  }

  void erase(MessagePool& messages, MessageId id) {
    Message& message = messages[id];
    message.ticket = 0;
    (message.previous == none<MessageId> ? front_ : messages[message.previous].next) = message.next;
    (message.next == none<MessageId> ? back_ : messages[message.next].previous) = message.previous;
    if (front_ == none<MessageId>) index_.reset();
  }

  /// The oldest queued post that matches one of the other kind, or none.
  MessageId find(const MessagePool& messages, const Envelope& other) {
    MessageId id = front_;
    for (int looks = index_ ? 1 : looks_before_index; id != none<MessageId> && looks > 0; --looks) {
      if (matches(messages[id], other)) return id;
      id = messages[id].next;
    }
    return id == none<MessageId> ? id : find_in_index(messages, other);
  }

 private:
  static constexpr int looks_before_index = 16;
  static constexpr std::uint32_t no_node = none<std::uint32_t>;

  /// Chains of messages in posting order, by the hash of a pattern: an envelope with some fields made wildcards.
  /// A receive is under its own pattern, and a send under each kind of pattern that has been sought.
  struct Index {
    struct Node {
      std::uint64_t ticket;  ///< Differs from the message's once that has left the queue.
      MessageId message;
      std::uint32_t next;
    };
    struct Chain {
      std::uint32_t first = no_node;
      std::uint32_t last = no_node;
    };

    unsigned pattern_kinds = 0;  ///< One bit for each.
    std::vector<Node> nodes;
    std::vector<Chain> chains;
  };

  static bool matches(const Message& queued, const Envelope& other) {
    return queued.sent ? other.accepts(queued.post.envelope) : queued.post.envelope.accepts(other);
  }

  MessageId find_in_index(const MessagePool& messages, const Envelope& other);
  MessageId find_in_chain(const MessagePool& messages, Index::Chain& chain, const Envelope& other);
  void add_to_index(const MessagePool& messages, MessageId id);
  void add_nodes(const Message& message, MessageId id);
  void rebuild_index(const MessagePool& messages);
  Index::Chain& chain_of(const Envelope& envelope, unsigned pattern_kind);

  MessageId front_ = none<MessageId>;
  MessageId back_ = none<MessageId>;
  std::unique_ptr<Index> index_;
};

}  // namespace mpr
