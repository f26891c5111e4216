#include "mpi/mailboxes.h"

#include <fmt/core.h>

#include "engine/activity.h"

namespace mpr {

Mailboxes::Mailboxes(const Settings& settings, const Program& program, Messages& messages)
    : settings_(settings.mpi),
      eager_below_(settings.eager_mailbox_below()),
      apart_below_(settings.mpi.queue_by_own_size ? eager_below_ : 0),
      program_(program),
      messages_(messages),
      ordinary_(program.rank_count()),
      eager_(eager_below_ > 0 ? program.rank_count() : 0) {}

MessageId Mailboxes::find_send(const Envelope& wanted) {
  const MessageId eager = eager_.empty() ? none<MessageId> : find_eager_send(wanted);
  if (eager != none<MessageId>) return eager;
  Mailbox& mailbox = ordinary_[wanted.destination];
  return mailbox.at(Role::sender, mailbox.find(messages_, Role::sender, wanted));
}

MessageId Mailboxes::find_eager_send(const Envelope& wanted) {
  return eager_[wanted.destination].at(Role::sender, eager_position_of(wanted));
}

/// An eager message goes first, but never overtakes an ordinary one with the same envelope.
Mailboxes::Position Mailboxes::eager_position_of(Envelope wanted) {
  const bool exact = wanted.source != any_source && wanted.tag != any_tag;
  Mailbox& eager = eager_[wanted.destination];
  Mailbox& ordinary = ordinary_[wanted.destination];
  for (Position at = 0; (at = eager.find(messages_, Role::sender, wanted, at)) != none<Position>; ++at) {
    const MessageId id = eager.at(Role::sender, at);
    const MessageId ahead =
        ordinary.at(Role::sender, ordinary.find(messages_, Role::sender, messages_[id].post.envelope));
    if (ahead == none<MessageId> || tickets_[ahead] > tickets_[id]) return at;
    if (exact) break;
  }
  return none<Position>;
}

void Mailboxes::report_misfit(Post send, Post receive) const {
  const bool too_short = send.bytes > receive.bytes;
  const bool typed = send.bytes > 0 && !send.type.is_untyped() && !receive.type.is_untyped();
  // A derived datatype's size is not in the trace, so nothing can be said of its fit.
  if (send.type.is_unknown() || receive.type.is_unknown()) return;
  if (!settings_.checks_receives || (!too_short && !typed)) return;
  const Rank sender = send.envelope.source;
  const Rank receiver = send.envelope.destination;
  throw ReplayFailure(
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

std::vector<OpenPost> Mailboxes::unmatched() const {
  std::vector<OpenPost> found;
  const auto add = [&](const Mailbox& mailbox) {
    for (const Role role : {Role::sender, Role::receiver}) {
      for (const MessageId id : mailbox.posts_of(role))
        found.push_back({messages_[id].post, role == Role::sender, request_of(id, role)});
    }
  };
  for (std::size_t rank = 0; rank < ordinary_.size(); ++rank) {
    add(ordinary_[rank]);
    if (!eager_.empty()) add(eager_[rank]);
  }
  return found;
}

}  // namespace mpr
