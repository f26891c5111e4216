#include "mpi/match_queue.h"

#include <bit>

namespace mpr {
namespace {

constexpr unsigned wild_source = 1;
constexpr unsigned wild_tag = 2;
constexpr unsigned pattern_kind_count = 4;

unsigned pattern_kind_of(const Envelope& receive) {
  return (receive.source == any_source ? wild_source : 0) | (receive.tag == any_tag ? wild_tag : 0);
}

bool includes(unsigned kinds, unsigned kind) { return (kinds >> kind & 1) != 0; }

}  // namespace

MessageId MatchQueue::find_in_index(const MessagePool& messages, const Envelope& other) {
  const bool holds_sends = messages[front_].sent;
  const unsigned sought = holds_sends ? 1U << pattern_kind_of(other) : 0;
  if (!index_) index_ = std::make_unique<Index>();
  if (index_->chains.empty() || (sought & ~index_->pattern_kinds) != 0) {
    index_->pattern_kinds |= sought;
    rebuild_index(messages);
  }
  if (holds_sends) return find_in_chain(messages, chain_of(other, pattern_kind_of(other)), other);

  MessageId oldest = none<MessageId>;
  for (unsigned kind = 0; kind < pattern_kind_count; ++kind) {
    if (!includes(index_->pattern_kinds, kind) || (other.is_internal() && kind != 0)) continue;
    const MessageId found = find_in_chain(messages, chain_of(other, kind), other);
    if (found == none<MessageId>) continue;
    if (oldest == none<MessageId> || messages[found].ticket < messages[oldest].ticket) oldest = found;
  }
  return oldest;
}

/// Unlinks the nodes of departed messages on its way, but for the chain's last.
MessageId MatchQueue::find_in_chain(const MessagePool& messages, Index::Chain& chain, const Envelope& other) {
  for (std::uint32_t* link = &chain.first; *link != no_node;) {
    Index::Node& node = index_->nodes[*link];
    const Message& message = messages[node.message];
    const bool queued = message.ticket == node.ticket;
    if (queued && matches(message, other)) return node.message;
    if (queued || node.next == no_node) {
      link = &node.next;
    } else {
      *link = node.next;
    }
  }
  return none<MessageId>;
}

void MatchQueue::add_to_index(const MessagePool& messages, MessageId id) {
  if (index_->nodes.size() < index_->chains.size()) return add_nodes(messages[id], id);
  rebuild_index(messages);
}

void MatchQueue::add_nodes(const Message& message, MessageId id) {
  const unsigned kinds = message.sent ? index_->pattern_kinds : 1U << pattern_kind_of(message.post.envelope);
  index_->pattern_kinds |= kinds;
  for (unsigned kind = 0; kind < pattern_kind_count; ++kind) {
    if (!includes(kinds, kind)) continue;
    const auto node = static_cast<std::uint32_t>(index_->nodes.size());
    index_->nodes.push_back({message.ticket, id, no_node});
    Index::Chain& chain = chain_of(message.post.envelope, kind);
    (chain.last == no_node ? chain.first : index_->nodes[chain.last].next) = node;
    chain.last = node;
  }
}

/// Leaves room for as many nodes again, so that rebuilding costs a constant for each message.
void MatchQueue::rebuild_index(const MessagePool& messages) {
  std::size_t length = 0;
  for (MessageId id = front_; id != none<MessageId>; id = messages[id].next) ++length;
  const int nodes_each = messages[front_].sent ? std::popcount(index_->pattern_kinds) : 1;
  index_->chains.assign(std::bit_ceil(2 * length * static_cast<std::size_t>(nodes_each)), {});
  index_->nodes.clear();
  index_->nodes.reserve(index_->chains.size());
  for (MessageId id = front_; id != none<MessageId>; id = messages[id].next) add_nodes(messages[id], id);
}

MatchQueue::Index::Chain& MatchQueue::chain_of(const Envelope& envelope, unsigned pattern_kind) {
  const auto source = static_cast<std::uint32_t>((pattern_kind & wild_source) != 0 ? any_source : envelope.source);
  const auto tag = static_cast<std::uint32_t>((pattern_kind & wild_tag) != 0 ? any_tag : envelope.tag);
  const std::uint64_t mixed =
      source * 0x9e3779b97f4a7c15 + tag * 0xc2b2ae3d27d4eb4f + index_of(envelope.comm) * 0x165667b19e3779f9;
  return index_->chains[mixed >> (64 - std::countr_zero(index_->chains.size()))];
}

}  // namespace mpr
