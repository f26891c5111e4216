#pragma once

#include <span>
#include <vector>

#include "engine/engine.h"
#include "mpi/mailbox.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// Point-to-point messages: matches sends with receives, and starts each message's flow when its protocol says so.
/// A flow's token in the engine is its MessageId.
class Mailboxes {
 public:
  struct Posted {
    MessageId message;
    bool matched;
    bool departed;  ///< This post started the flow.
  };

  Mailboxes(const MpiSettings& settings, const Program& program, std::span<const HostId> placement, Engine& engine,
            Messages& messages);

  /// Whether the sender goes on without waiting for the message.
  bool is_detached(const Post& send) const {
    return send.mode == SendMode::standard ? send.bytes < settings_.detached_below : send.mode == SendMode::buffered;
  }
  /// Whether the message leaves without waiting for its receive.
  bool is_eager(const Post& send) const {
    return send.bytes < settings_.eager_below && send.mode != SendMode::synchronous;
  }

  /// Both throw Breakdown if the two sides do not fit, or have no route.
  Posted send(const Post& post);
  Posted receive(const Post& post);

  /// Hints at a post that is soon to come: first at its mailbox and its path, and once they are there, at its match.
  void prefetch_mailbox(const Envelope& envelope) const {
    prefetch(&ordinary_[envelope.destination]);
    prefetch_path(envelope);
  }
  void prefetch_match(Role role, const Envelope& envelope) const {
    const Role other = role == Role::sender ? Role::receiver : Role::sender;
    ordinary_[envelope.destination].prefetch_matches(messages_, other, envelope.source);
  }

  /// The queued send that a receive would take, or none.
  MessageId find_send(const Envelope& wanted);
  /// The same, among the eager sends alone.
  MessageId find_eager_send(const Envelope& wanted);

  /// Every post that has no match, by destination and then in posting order.
  std::vector<OpenPost> unmatched() const;

  /// Throws Breakdown if the receive is too short for the send, or of another type.
  [[gnu::always_inline]] void check_fit(const Post& send, const Post& receive) const {
    if (send.bytes > receive.bytes || send.type.id != receive.type.id) report_misfit(send, receive);
  }

 private:
  using Position = Mailbox::Position;
  using Table = std::vector<Mailbox, TableAllocator<Mailbox>>;

  /// 2013 keeps small posts apart from the others on both sides, in mailboxes of their own.
  Mailbox& mailbox_of(const Post& post) {
    const bool apart = settings_.queue_by_own_size && post.bytes < settings_.eager_below;
    return (apart ? eager_ : ordinary_)[static_cast<std::size_t>(post.envelope.destination)];
  }
  /// Lets the path come from memory while the queue is searched.
  void prefetch_path(const Envelope& envelope) const {
    if (envelope.source == any_source) return;
    engine_.network().prefetch(placement_[envelope.source], placement_[envelope.destination]);
  }
  Position eager_position_of(Envelope wanted);
  void depart(MessageId id);
  void report_misfit(Post send, Post receive) const;

  const MpiSettings& settings_;
  const Program& program_;
  std::span<const HostId> placement_;
  Engine& engine_;
  Messages& messages_;
  Table ordinary_;
  Table eager_;                                ///< Empty if no send can be eager.
  IdTable<MessageId, std::uint64_t> tickets_;  ///< The order of queued sends, if some can be eager.
  std::uint64_t last_ticket_ = 0;
};

[[gnu::always_inline]] inline Mailboxes::Posted Mailboxes::send(const Post& post) {
  prefetch_path(post.envelope);
  Mailbox& mailbox = mailbox_of(post);
  if (const Position found = mailbox.find(messages_, Role::receiver, post.envelope); found != none<Position>) {
    const MessageId id = mailbox.take(Role::receiver, found);
    check_fit(post, messages_[id].post);
    messages_[id].post = post;
    depart(id);
    return {id, true, true};
  }
  const MessageId id = messages_.open();
  messages_[id].post = post;
  if (!eager_.empty()) beside(tickets_, id) = ++last_ticket_;
  const bool eager = is_eager(post);
  (eager ? eager_[post.envelope.destination] : mailbox).push(Role::sender, post.envelope, id);
  if (eager) depart(id);
  return {id, false, eager};
}

[[gnu::always_inline]] inline Mailboxes::Posted Mailboxes::receive(const Post& post) {
  prefetch_path(post.envelope);
  if (!eager_.empty() && !settings_.queue_by_own_size) {
    if (const Position found = eager_position_of(post.envelope); found != none<Position>) {
      const MessageId id = eager_[post.envelope.destination].take(Role::sender, found);
      check_fit(messages_[id].post, post);
      return {id, true, false};
    }
  }
  Mailbox& mailbox = mailbox_of(post);
  if (const Position found = mailbox.find(messages_, Role::sender, post.envelope); found != none<Position>) {
    const MessageId id = mailbox.take(Role::sender, found);
    check_fit(messages_[id].post, post);
    const bool departs = !is_eager(messages_[id].post);
    if (departs) depart(id);
    return {id, true, departs};
  }
  const MessageId id = messages_.open();
  messages_[id].post = post;
  mailbox.push(Role::receiver, post.envelope, id);
  return {id, false, false};
}

}  // namespace mpr
