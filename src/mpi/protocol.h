#pragma once

#include <memory>

#include "mpi/connections.h"
#include "mpi/mailboxes.h"

namespace mpr {

/// When a message sets out, and whether its sender waits for it. By SimGrid's rule, which is here, a message is one
/// flow that starts once both sides have posted, or at once if it is eager. The other rule is in Connections.
class Protocol {
 public:
  struct Sent {
    bool departed;     ///< The message needs no further post to arrive.
    bool is_complete;  ///< The sender goes on without waiting.
  };

  Protocol(const JobContext& job, const Messages& messages);

  /// Null under SimGrid's rule.
  Connections* connections() const { return connections_.get(); }

  /// Whether the send does not wait for its receive. Such a message costs the overheads smpi/os and smpi/or.
  bool is_detached(const Post& send) const {
    if (connections_) return connections_->is_eager(send);
    return send.mode == SendMode::standard ? send.bytes < settings_.detached_below : send.mode == SendMode::buffered;
  }

  /// Both throw ReplayFailure if the message has no route.
  [[gnu::always_inline]] Sent on_send(const Post& send, const Mailboxes::Posted& posted) {
    if (connections_) return send_by_connection(posted.message, posted.matched);
    const bool departs = posted.matched || is_eager(settings_.eager_below, send);
    if (departs) depart(posted.message);
    return {departs, is_detached(send)};
  }
  /// Returns whether the message has only now departed.
  [[gnu::always_inline]] bool on_receive(const Mailboxes::Posted& posted) {
    if (!posted.matched) return false;
    if (connections_) return match_by_connection(posted.message);
    const bool departs = !is_eager(settings_.eager_below, messages_[posted.message].post);
    if (departs) depart(posted.message);
    return departs;
  }

  /// A rank turns to work of its own, or comes back to wait, test or probe.
  void leave_library(Rank rank) const {
    if (connections_) connections_->leave_library(rank);
  }
  void enter_library(Rank rank) const {
    if (connections_) connections_->enter_library(rank);
  }

 private:
  void depart(MessageId id);
  Sent send_by_connection(MessageId id, bool matched);
  bool match_by_connection(MessageId id);
  [[noreturn]] void fail_with_line(const ReplayFailure& failure, MessageId id) const;

  const JobContext job_;
  const MpiSettings& settings_;
  const Messages& messages_;
  std::unique_ptr<Connections> connections_;
};

}  // namespace mpr
