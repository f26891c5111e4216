#pragma once

// Posting sends and receives. Inlining is forced, so that a Post goes from the trace to its message in registers:
// copying one that was just written field by field stalls, and that took a quarter of the time outside the engine.

#include "replay/replayer.h"

namespace mpr {

[[gnu::always_inline]] inline void Replayer::keep_request(Strand& strand, RequestId id, Keep keep) {
  if (keep.as == Keep::As::awaited) return add_awaited(strand, id);
  if (keep.as == Keep::As::listed) return listings_.enlist(strand.listing, id, keep.slot, keep.claimed);
  messages_.push(strand.lanes[keep.lane], id);
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::post_send(Strand& strand, const Post& send, Keep keep) {
  const Mailboxes::Posted posted = mailboxes_.send(send);
  const RequestId id = request_of(posted.message, Role::sender);
  Request& request = messages_[id];
  request.owner = id_of(strand);
  if (mailboxes_.is_detached(send)) {
    request.kind = Request::Kind::settled;
    request.done = true;
  }
  keep_request(strand, id, keep);
  const Rank destination = send.envelope.destination;
  if (posted.matched) __builtin_prefetch(&strands_[strand_of(destination)]);
  ++result_.progress.messages;
  if (!sends_under_way_.empty()) ++sends_under_way_[strand.rank()];
  if (audience_.present()) audience_.posted(posted, Role::sender);
  if (!parked_.empty()) unpark(destination);
  return Turn::steps;
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::post_receive(Strand& strand, const Post& receive, Keep keep) {
  const Mailboxes::Posted posted = mailboxes_.receive(receive);
  const RequestId id = request_of(posted.message, Role::receiver);
  messages_[id].owner = id_of(strand);
  keep_request(strand, id, keep);
  if (posted.matched) __builtin_prefetch(&strands_[strand_of(messages_[posted.message].post.envelope.source)]);
  if (audience_.present()) audience_.posted(posted, Role::receiver);
  return Turn::steps;
}

/// The strand keeps the post only if its plan has something to do first.
[[gnu::always_inline]] inline Replayer::Turn Replayer::begin_send(Strand& strand, const Post& send, Keep keep) {
  if (send.envelope.destination == null_process) return keep_nothing(strand, keep);
  follow(strand, keep.as == Keep::As::awaited ? plans_.send : plans_.isend);
  if (*strand.op != Op::post_send) [[unlikely]] {
    strand.send = send;
    strand.keep = keep;
    return Turn::goes_on;
  }
  ++strand.op;
  return post_send(strand, send, keep);
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::begin_receive(Strand& strand, const Post& receive, Keep keep) {
  if (receive.envelope.source == null_process) return keep_nothing(strand, keep);
  follow(strand, keep.as == Keep::As::awaited ? plans_.recv : plans_.irecv);
  if (*strand.op != Op::post_receive) [[unlikely]] {
    strand.receive = receive;
    strand.keep = keep;
    return Turn::goes_on;
  }
  ++strand.op;
  return post_receive(strand, receive, keep);
}

}  // namespace mpr
