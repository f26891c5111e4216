#include "mpi/match_queue.h"

#include <algorithm>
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

/// A full index is dropped, and gaps are closed, only after a share of the queue's length in pushes: so each costs a
/// constant for a message.
void MatchQueue::push(Envelope envelope, MessageId message) {
  if (nodes_.size() >= chains_.size()) chains_.clear();
  if (chains_.empty() && entries_.size() >= 2 * std::size_t{count_} + looks_before_index) close_gaps();
  entries_.reserve(looks_before_index);
  entries_.push_back({envelope, message});
  ++count_;
  if (!chains_.empty()) add_nodes(static_cast<Position>(entries_.size() - 1));
}

void MatchQueue::erase(Position position) {
  entries_[position].message = none<MessageId>;
  --count_;
  while (front_ < entries_.size() && entries_[front_].message == none<MessageId>) ++front_;
}

MatchQueue::Position MatchQueue::find(Envelope other) {
  const std::size_t end = std::min<std::size_t>(entries_.size(), front_ + (chains_.empty() ? looks_before_index : 1));
  for (Position position = front_; position < end; ++position) {
    if (has_match_at(position, other)) return position;
  }
  return end == entries_.size() ? none<Position> : find_in_index(other);
}

MatchQueue::Position MatchQueue::find_from(Position start, Envelope other) const {
  for (Position position = start; position < entries_.size(); ++position) {
    if (has_match_at(position, other)) return position;
  }
  return none<Position>;
}

MatchQueue::Position MatchQueue::find_in_index(const Envelope& other) {
  const unsigned sought = role_ == Role::sender ? 1U << pattern_kind_of(other) : 0;
  if (chains_.empty() || (sought & ~pattern_kinds_) != 0) {
    pattern_kinds_ |= sought;
    build_index();
  }
  if (role_ == Role::sender) return find_in_chain(chain_of(other, pattern_kind_of(other)), other);

  Position oldest = none<Position>;
  for (unsigned kind = 0; kind < pattern_kind_count; ++kind) {
    if (!includes(pattern_kinds_, kind) || (other.is_internal() && kind != 0)) continue;
    oldest = std::min(oldest, find_in_chain(chain_of(other, kind), other));
  }
  return oldest;
}

/// Unlinks the nodes of erased posts on its way, but for the chain's last.
MatchQueue::Position MatchQueue::find_in_chain(Chain& chain, const Envelope& other) {
  for (std::uint32_t* link = &chain.first; *link != no_node;) {
    Node& node = nodes_[*link];
    if (has_match_at(node.position, other)) return node.position;
    if (entries_[node.position].message != none<MessageId> || node.next == no_node) {
      link = &node.next;
    } else {
      *link = node.next;
    }
  }
  return none<Position>;
}

void MatchQueue::add_nodes(Position position) {
  const Envelope& envelope = entries_[position].envelope;
  const unsigned kinds = role_ == Role::sender ? pattern_kinds_ : 1U << pattern_kind_of(envelope);
  pattern_kinds_ |= kinds;
  for (unsigned kind = 0; kind < pattern_kind_count; ++kind) {
    if (!includes(kinds, kind)) continue;
    const auto node = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({position, no_node});
    Chain& chain = chain_of(envelope, kind);
    (chain.last == no_node ? chain.first : nodes_[chain.last].next) = node;
    chain.last = node;
  }
}

void MatchQueue::close_gaps() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.message == none<MessageId>; });
  front_ = 0;
}

/// Leaves room for as many nodes again.
void MatchQueue::build_index() {
  close_gaps();
  const int nodes_each = role_ == Role::sender ? std::popcount(pattern_kinds_) : 1;
  chains_.assign(std::bit_ceil(2 * entries_.size() * static_cast<std::size_t>(nodes_each)), {});
  nodes_.clear();
  nodes_.reserve(chains_.size());
  for (Position position = 0; position < count_; ++position) add_nodes(position);
}

MatchQueue::Chain& MatchQueue::chain_of(const Envelope& envelope, unsigned pattern_kind) {
  const auto source = static_cast<std::uint32_t>((pattern_kind & wild_source) != 0 ? any_source : envelope.source);
  const auto tag = static_cast<std::uint32_t>((pattern_kind & wild_tag) != 0 ? any_tag : envelope.tag);
  const std::uint64_t mixed =
      source * 0x9e3779b97f4a7c15 + tag * 0xc2b2ae3d27d4eb4f + index_of(envelope.comm) * 0x165667b19e3779f9;
  return chains_[mixed >> (64 - std::countr_zero(chains_.size()))];
}

}  // namespace mpr
