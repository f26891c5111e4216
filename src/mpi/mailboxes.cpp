#include "mpi/mailboxes.h"

#include <fmt/core.h>

namespace mpr {

Mailboxes::Mailboxes(const MpiSettings& settings, const Program& program, std::span<const HostId> placement,
                     Engine& engine)
    : settings_(settings),
      program_(program),
      placement_(placement),
      engine_(engine),
      ordinary_(placement.size()),
      eager_(settings.eager_below > 0 ? placement.size() : 0) {}

Mailboxes::Posted Mailboxes::send(const Post& post, RequestId request) {
  prefetch_path(post.envelope);
  Mailbox& mailbox = mailbox_of(post);
  if (const MessageId id = mailbox.receives.find(messages_, post.envelope); id != none<MessageId>) {
    mailbox.receives.erase(messages_, id);
    Message& message = messages_[id];
    check_fit(post, message.post);
    message.post = post;
    message.send = request;
    message.sent = true;
    depart(id);
    return {id, true, true};
  }
  const MessageId id = messages_.add({.post = post, .send = request, .sent = true});
  const bool eager = is_eager(post);
  (eager ? eager_[post.envelope.destination] : mailbox).sends.push(messages_, id, ++last_ticket_);
  if (eager) depart(id);
  return {id, false, eager};
}

Mailboxes::Posted Mailboxes::receive(const Post& post, RequestId request) {
  prefetch_path(post.envelope);
  Mailbox& mailbox = mailbox_of(post);
  MessageId id = settings_.queue_by_own_size ? mailbox.sends.find(messages_, post.envelope) : find_send(post.envelope);
  if (id == none<MessageId>) {
    id = messages_.add({.post = post, .receive = request});
    mailbox.receives.push(messages_, id, ++last_ticket_);
    return {id, false, false};
  }
  Message& message = messages_[id];
  const bool eager = is_eager(message.post);
  (eager ? eager_[post.envelope.destination] : mailbox).sends.erase(messages_, id);
  check_fit(message.post, post);
  message.receive = request;
  if (!eager) depart(id);
  return {id, true, !eager};
}

MessageId Mailboxes::find_send(const Envelope& wanted) {
  const MessageId eager = eager_.empty() ? none<MessageId> : find_eager_send(wanted);
  return eager != none<MessageId> ? eager : ordinary_[wanted.destination].sends.find(messages_, wanted);
}

/// An eager message goes first, but never overtakes an ordinary one with the same envelope.
MessageId Mailboxes::find_eager_send(const Envelope& wanted) {
  const bool exact = wanted.source != any_source && wanted.tag != any_tag;
  for (MessageId id = eager_[wanted.destination].sends.find(messages_, wanted); id != none<MessageId>;
       id = messages_[id].next) {
    const Message& eager = messages_[id];
    if (!wanted.accepts(eager.post.envelope)) continue;
    const MessageId ahead = ordinary_[wanted.destination].sends.find(messages_, eager.post.envelope);
    if (ahead == none<MessageId> || messages_[ahead].ticket > eager.ticket) return id;
    if (exact) break;
  }
  return none<MessageId>;
}

void Mailboxes::depart(MessageId id) {
  const Post& post = messages_[id].post;
  try {
    engine_.transfer(placement_[post.envelope.source], placement_[post.envelope.destination], post.bytes, index_of(id));
  } catch (const Breakdown& breakdown) {
    Diagnostic diagnostic = breakdown.diagnostic();
    diagnostic.notes.push_back(
        {program_.source_line(post.envelope.source, post.line),
         fmt::format("rank {} sends to rank {} here", post.envelope.source, post.envelope.destination)});
    throw Breakdown(diagnostic);
  }
}

void Mailboxes::report_misfit(const Post& send, const Post& receive) const {
  const bool too_short = send.bytes > receive.bytes;
  const bool typed = send.bytes > 0 && !send.type.is_untyped() && !receive.type.is_untyped();
  // A derived datatype's size is not in the trace, so nothing can be said of its fit.
  if (send.type.is_unknown() || receive.type.is_unknown()) return;
  if (!settings_.checks_receives || (!too_short && !typed)) return;
  const Rank sender = send.envelope.source;
  const Rank receiver = send.envelope.destination;
  throw Breakdown(
      {.where = program_.source_line(receiver, receive.line),
       .message = too_short ? fmt::format("rank {} has room for {} bytes, but rank {} sends it {}", receiver,
                                          receive.bytes, sender, send.bytes)
                            : fmt::format("rank {} expects datatype {}, but rank {} sends it datatype {}", receiver,
                                          receive.type.id, sender, send.type.id),
       .remedy = too_short ? "make the receive at least as large as the send; if they were not meant for each other, "
                             "give them different tags"
                           : "give both sides the same datatype, or one of them 6 (MPI_BYTE)",
       .notes = {{program_.source_line(sender, send.line), "the message is sent here"}}});
}

std::vector<Message> Mailboxes::unmatched() const {
  std::vector<Message> found;
  const auto add = [&](const Mailbox& mailbox) {
    for (const MatchQueue* queue : {&mailbox.sends, &mailbox.receives}) {
      for (MessageId id = queue->front(); id != none<MessageId>; id = messages_[id].next)
        found.push_back(messages_[id]);
    }
  };
  for (std::size_t rank = 0; rank < ordinary_.size(); ++rank) {
    add(ordinary_[rank]);
    if (!eager_.empty()) add(eager_[rank]);
  }
  return found;
}

}  // namespace mpr
