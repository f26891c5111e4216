#pragma once

// The posts and waits that make up most of a replay. Inlining is forced, so that a Post goes from the trace to its
// message in registers: copying one that was just written field by field stalls, which took a sixth of the time
// outside the engine.

#include "replay/replayer.h"

namespace mpr {

[[gnu::always_inline]] inline void Replayer::keep_request(Strand& strand, RequestId id, const Keep& keep) {
  if (keep.as == Keep::As::awaited) return add_awaited(strand, id);
  if (keep.as == Keep::As::listed) return listings_.enlist(strand.listing, id, keep.slot, keep.claimed);
  messages_.push(strand.lanes[keep.lane], id);
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::post_send(Strand& strand, const Post& send, const Keep& keep) {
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
  if (posted.matched) prefetch(&strands_[strand_of(destination)]);
  ++result_.progress.messages;
  if (!sends_under_way_.empty()) ++sends_under_way_[strand.rank()];
  if (audience_.present()) audience_.posted(posted, Role::sender);
  if (!parked_.empty()) unpark(destination);
  return Turn::steps;
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::post_receive(Strand& strand, const Post& receive,
                                                                    const Keep& keep) {
  const Mailboxes::Posted posted = mailboxes_.receive(receive);
  const RequestId id = request_of(posted.message, Role::receiver);
  messages_[id].owner = id_of(strand);
  keep_request(strand, id, keep);
  if (posted.matched) prefetch(&strands_[strand_of(messages_[posted.message].post.envelope.source)]);
  if (audience_.present()) audience_.posted(posted, Role::receiver);
  return Turn::steps;
}

/// The strand keeps the post only if its plan has something to do first.
[[gnu::always_inline]] inline Replayer::Turn Replayer::begin_send(Strand& strand, const Post& send, const Keep& keep) {
  follow(strand, keep.as == Keep::As::awaited ? plans_.send : plans_.isend);
  if (*strand.op != Op::post_send || send.envelope.destination == null_process) [[unlikely]] {
    strand.send = send;
    strand.keep = keep;
    return strand.send.envelope.destination == null_process ? keep_nothing(strand) : Turn::goes_on;
  }
  ++strand.op;
  return post_send(strand, send, keep);
}

[[gnu::always_inline]] inline Replayer::Turn Replayer::begin_receive(Strand& strand, const Post& receive,
                                                                     const Keep& keep) {
  follow(strand, keep.as == Keep::As::awaited ? plans_.recv : plans_.irecv);
  if (*strand.op != Op::post_receive || receive.envelope.source == null_process) [[unlikely]] {
    strand.receive = receive;
    strand.keep = keep;
    return strand.receive.envelope.source == null_process ? keep_nothing(strand) : Turn::goes_on;
  }
  ++strand.op;
  return post_receive(strand, receive, keep);
}

inline void Replayer::add_awaited(Strand& strand, RequestId id) {
  Request& request = messages_[id];
  if (!request.is_real()) return messages_.release(id);
  ++strand.awaited;
  request.awaited = Request::Awaited::among_all;
  if (request.done) add_finished(strand, id);
}

inline void Replayer::add_finished(Strand& strand, RequestId id) {
  ++strand.finished;
  if (takes_in_requests_) return messages_.push(strand.to_take_in, id);
  messages_.release(id);
}

[[gnu::always_inline]] inline void Replayer::complete(RequestId id, Request& request) {
  if (audience_.present()) tell_completion(id);
  request.done = true;
  if (request.awaited == Request::Awaited::no) return;
  Strand& strand = strands_[request.owner];
  if (std::exchange(strand.blocked, false)) ready_.push(request.owner);
  if (request.awaited == Request::Awaited::among_all) add_finished(strand, id);
  if (strand.awaited - strand.finished <= 1) strand.prefetch_next_call();
}

inline Replayer::Turn Replayer::begin_wait(Strand& strand) {
  strand.op = plans_.wait.data() + 1;
  return await(strand);
}

inline Replayer::Turn Replayer::await(Strand& strand) {
  if (strand.awaited > 0) return strand.finished > 0 ? Turn::steps : block(strand);
  ++strand.op;
  return Turn::goes_on;
}

inline Replayer::Turn Replayer::block(Strand& strand) {
  if (strand.holds_caller) go_to_background(strand);
  strand.blocked = true;
  strand.blocked_at = ++block_count_;
  if (audience_.present() && strand.in_foreground) audience_.block(strand.rank());
  return Turn::blocks;
}

inline Replayer::Turn Replayer::collect(Strand& strand) {
  --strand.awaited;
  --strand.finished;
  if (takes_in_requests_ && take_in(strand) == Turn::blocks) {
    strand.op -= 2;
    return Turn::blocks;
  }
  if (strand.awaited == 0) return Turn::goes_on;
  --strand.op;
  return await(strand);
}

}  // namespace mpr
