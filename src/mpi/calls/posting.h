#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "mpi/calls/block_tables.h"
#include "mpi/calls/probing.h"
#include "mpi/calls/waiting.h"

namespace mpr {

/// Sends and receives, from the call to the post in the mailbox.
///
/// Inlining is forced, so that a Post goes from the trace to its message in registers: copying one that was just
/// written field by field stalls, which took a sixth of the time outside the engine.
class Posting {
 public:
  Posting(MpiState& mpi, Waiting& waiting, Probing& probing);

  // The starts of calls. A strand keeps its post for later only if its plan has something to do first.
  Turn begin_send(Strand& strand, const Post& send, const RequestUse& use);
  Turn begin_receive(Strand& strand, const Post& receive, const RequestUse& use);
  Turn begin_exchange(Strand& strand, const Post& send, const Post& receive);
  /// For a step that `blocks` takes.
  Turn post_block(Strand& strand, const Step& step, const Post& post);

  BlockTables& blocks() { return blocks_; }
  const BlockTables& blocks() const { return blocks_; }

  void note_arrival(MessageId id) {
    if (!sends_in_flight_.empty()) --sends_in_flight_[mpi_.messages[id].post.envelope.source];
  }
  /// Always false but in the 2013 profile, whose MPI_Finalize asks.
  bool has_sends_in_flight(Rank rank) const { return !sends_in_flight_.empty() && sends_in_flight_[rank] > 0; }
  std::uint64_t message_count() const { return message_count_; }

  // Ops.
  Turn pay_send(Strand& strand);
  Turn pay_isend(Strand& strand) { return mpi_.pay(strand, &Overheads::isend, strand.send); }
  Turn post_kept_send(Strand& strand);
  Turn post_kept_receive(Strand& strand);
  Turn lock(Strand& strand, Rank mailbox);
  Turn unlock(Rank mailbox);
  Turn look_if_eager(const Strand& strand) const;
  Turn look_if_no_eager_match(const Strand& strand);

 private:
  Turn post_send(Strand& strand, const Post& send, const RequestUse& use);
  Turn post_receive(Strand& strand, const Post& receive, const RequestUse& use);
  Turn post_nothing(Strand& strand);

  MpiState& mpi_;
  Waiting& waiting_;
  Probing& probing_;
  BlockTables blocks_{mpi_};
  std::uint64_t message_count_ = 0;
  std::vector<std::int32_t> sends_in_flight_;                   ///< By rank; empty if nobody will ask.
  std::vector<bool> locked_;                                    ///< Each rank's mailbox.
  std::unordered_map<Rank, std::deque<StrandId>> lock_queues_;  ///< Who waits for each mailbox's lock.
};

[[gnu::always_inline]] inline Turn Posting::begin_send(Strand& strand, const Post& send, const RequestUse& use) {
  strand.plan.follow(use.is_awaited() ? mpi_.plans.send : mpi_.plans.isend);
  if (send.envelope.destination != null_process && strand.plan.take_if(Op::post_send)) [[likely]]
    return post_send(strand, send, use);
  send.store_in(strand.send);
  strand.use = use;
  return strand.send.envelope.destination == null_process ? post_nothing(strand) : Turn::goes_on;
}

[[gnu::always_inline]] inline Turn Posting::begin_receive(Strand& strand, const Post& receive, const RequestUse& use) {
  strand.plan.follow(use.is_awaited() ? mpi_.plans.recv : mpi_.plans.irecv);
  if (receive.envelope.source != null_process && strand.plan.take_if(Op::post_receive)) [[likely]]
    return post_receive(strand, receive, use);
  receive.store_in(strand.receive);
  strand.use = use;
  return strand.receive.envelope.source == null_process ? post_nothing(strand) : Turn::goes_on;
}

[[gnu::always_inline]] inline Turn Posting::post_send(Strand& strand, const Post& send, const RequestUse& use) {
  MpiState& mpi = mpi_;
  Mailboxes::Posted posted = mpi.mailboxes.send(send);
  auto [departed, is_complete] = mpi.protocol.on_send(send, posted);
  const RequestId id = request_of(posted.message, Role::sender);
  Request& request = mpi.messages[id];
  request.owner = strand.id;
  if (is_complete) {
    request.kind = Request::Kind::settled;
    request.done = true;
  }
  waiting_.add(strand, id, use);
  ++message_count_;
  if (!sends_in_flight_.empty()) ++sends_in_flight_[strand.rank()];
  if (mpi.observers.any()) mpi.observers.posted({posted.message, posted.matched}, Role::sender, departed);
  probing_.note_send_to(send.envelope.destination);
  return Turn::steps;
}

[[gnu::always_inline]] inline Turn Posting::post_receive(Strand& strand, const Post& receive, const RequestUse& use) {
  MpiState& mpi = mpi_;
  Mailboxes::Posted posted = mpi.mailboxes.receive(receive);
  const bool departed = mpi.protocol.on_receive(posted);
  const RequestId id = request_of(posted.message, Role::receiver);
  mpi.messages[id].owner = strand.id;
  waiting_.add(strand, id, use);
  if (mpi.observers.any()) mpi.observers.posted({posted.message, posted.matched}, Role::receiver, departed);
  return Turn::steps;
}

}  // namespace mpr
