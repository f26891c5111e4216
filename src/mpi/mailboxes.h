#pragma once

#include <span>
#include <vector>

#include "mpi/mailbox.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// Whether the message leaves without waiting for its receive.
inline bool is_eager(Bytes eager_below, const Post& send) {
  return send.bytes < eager_below && send.mode != SendMode::synchronous;
}

/// Matches sends with receives. A post takes the oldest post of the other kind that fits it, or else waits in the
/// mailbox of the receiving rank. For example, at rank 2:
///
///     post                        the mailbox afterwards
///     rank 0 sends with tag 7     send(0, 7)
///     rank 1 sends with tag 7     send(0, 7)  send(1, 7)
///     receive from 1 with tag 8   send(0, 7)  send(1, 7)  receive(1, 8)
///     receive from any, tag 7                 send(1, 7)  receive(1, 8)    it took the older send
///
/// The first post of a pair makes the Message, and the second joins it. As in SimGrid, eager sends wait in a second
/// mailbox, in which a receive looks first. When a message travels is the business of Protocol.
class Mailboxes {
 public:
  struct Posted {
    MessageId message;
    bool matched;
  };

  Mailboxes(const Settings& settings, const Program& program, Messages& messages);

  /// Both throw ReplayFailure if the two sides do not fit.
  Posted send(const Post& post);
  Posted receive(const Post& post);

  const Mailbox& of(Rank rank) const { return ordinary_[rank]; }
  /// The queued send that a receive would take, or none.
  MessageId find_send(const Envelope& wanted);
  /// The same, among the eager sends alone.
  MessageId find_eager_send(const Envelope& wanted);

  /// Every post that has no match, by destination and then in posting order.
  std::vector<OpenPost> unmatched() const;

  /// Throws ReplayFailure if the receive is too short for the send, or of another type.
  [[gnu::always_inline]] void check_fit(const Post& send, const Post& receive) const {
    if (send.bytes > receive.bytes || send.type.id != receive.type.id) report_misfit(send.copy(), receive.copy());
  }

 private:
  using Position = Mailbox::Position;
  using Table = std::vector<Mailbox, TableAllocator<Mailbox>>;

  /// 2013 keeps small posts apart from the others on both sides, in mailboxes of their own.
  Mailbox& mailbox_of(const Post& post) {
    const bool apart = post.bytes < apart_below_;
    return (apart ? eager_ : ordinary_)[static_cast<std::size_t>(post.envelope.destination)];
  }
  Position eager_position_of(Envelope wanted);
  void report_misfit(Post send, Post receive) const;

  const MpiSettings& settings_;
  Bytes eager_below_;
  Bytes apart_below_;
  const Program& program_;
  Messages& messages_;
  Table ordinary_;
  Table eager_;                                ///< Empty if no send can be eager.
  IdTable<MessageId, std::uint64_t> tickets_;  ///< The order of queued sends, if some can be eager.
  std::uint64_t last_ticket_ = 0;
};

[[gnu::always_inline]] inline Mailboxes::Posted Mailboxes::send(const Post& post) {
  Mailbox& mailbox = mailbox_of(post);
  if (const Position found = mailbox.find(messages_, Role::receiver, post.envelope); found != none<Position>) {
    const MessageId id = mailbox.take(Role::receiver, found);
    check_fit(post, messages_[id].post);
    post.store_in(messages_[id].post);
    return {id, true};
  }
  const MessageId id = messages_.open();
  post.store_in(messages_[id].post);
  if (eager_below_ > 0) beside(tickets_, id) = ++last_ticket_;
  (is_eager(eager_below_, post) ? eager_[post.envelope.destination] : mailbox).push(Role::sender, post.envelope, id);
  return {id, false};
}

[[gnu::always_inline]] inline Mailboxes::Posted Mailboxes::receive(const Post& post) {
  if (eager_below_ > apart_below_) {
    if (const Position found = eager_position_of(post.envelope.copy()); found != none<Position>) {
      const MessageId id = eager_[post.envelope.destination].take(Role::sender, found);
      check_fit(messages_[id].post, post);
      return {id, true};
    }
  }
  Mailbox& mailbox = mailbox_of(post);
  if (const Position found = mailbox.find(messages_, Role::sender, post.envelope); found != none<Position>) {
    const MessageId id = mailbox.take(Role::sender, found);
    check_fit(messages_[id].post, post);
    return {id, true};
  }
  const MessageId id = messages_.open();
  post.store_in(messages_[id].post);
  mailbox.push(Role::receiver, post.envelope, id);
  return {id, false};
}

}  // namespace mpr
