#pragma once

#include <span>
#include <vector>

#include "engine/engine.h"
#include "mpi/match_queue.h"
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

  Mailboxes(const MpiSettings& settings, const Program& program, std::span<const HostId> placement, Engine& engine);

  /// Whether the sender goes on without waiting for the message.
  bool is_detached(const Post& send) const {
    return send.mode == SendMode::standard ? send.bytes < settings_.detached_below : send.mode == SendMode::buffered;
  }
  /// Whether the message leaves without waiting for its receive.
  bool is_eager(const Post& send) const {
    return send.bytes < settings_.eager_below && send.mode != SendMode::synchronous;
  }

  /// `request` is none for a detached send. Both throw Breakdown if the two sides do not fit, or have no route.
  Posted send(const Post& post, RequestId request);
  Posted receive(const Post& post, RequestId request);

  /// The queued send that a receive would take, or none.
  MessageId find_send(const Envelope& wanted);
  /// The same, among the eager sends alone.
  MessageId find_eager_send(const Envelope& wanted);

  Message& operator[](MessageId id) { return messages_[id]; }
  void release(MessageId id) { messages_.release(id); }

  /// Every post that has no match, by destination and then in posting order.
  std::vector<Message> unmatched() const;

  /// Throws Breakdown if the receive is too short for the send, or of another type.
  void check_fit(const Post& send, const Post& receive) const {
    if (send.bytes > receive.bytes || send.type.id != receive.type.id) report_misfit(send, receive);
  }

 private:
  struct Mailbox {
    MatchQueue sends;
    MatchQueue receives;
  };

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
  void depart(MessageId id);
  void report_misfit(const Post& send, const Post& receive) const;

  const MpiSettings& settings_;
  const Program& program_;
  std::span<const HostId> placement_;
  Engine& engine_;
  MessagePool messages_;
  std::vector<Mailbox> ordinary_;
  std::vector<Mailbox> eager_;  ///< Empty if no send can be eager.
  std::uint64_t last_ticket_ = 0;
};

}  // namespace mpr
