#include "mpi/calls/posting.h"

namespace mpr {

Posting::Posting(MpiState& mpi, Waiting& waiting, Probing& probing)
    : mpi_(mpi), waiting_(waiting), probing_(probing), locked_(mpi.job.placement.size()) {
  if (mpi.job.settings.ranks.ending == RankSettings::Ending::abandon_then_barrier) {
    sends_in_flight_.resize(mpi.job.placement.size());
  }
}

Turn Posting::begin_exchange(Strand& strand, const Post& send, const Post& receive) {
  strand.send = send;
  strand.receive = receive;
  strand.use = {};
  const Plans& plans = mpi_.plans;
  const Rank destination = send.envelope.destination;
  const Rank source = receive.envelope.source;
  if (destination == null_process) return strand.plan.follow(source == null_process ? plans.nothing : plans.recv);
  if (source == null_process) return strand.plan.follow(plans.isend_and_wait);
  if (destination != strand.rank() || source != strand.rank()) return strand.plan.follow(plans.exchange);
  mpi_.mailboxes.check_fit(send, receive);
  return strand.plan.follow(plans.nothing);
}

Turn Posting::post_block(Strand& strand, const Step& step, const Post& post) {
  strand.plan.follow(mpi_.plans.nothing);
  blocks_.post(strand, step, post);
  if (step.kind == Step::Kind::isend) {
    ++message_count_;
    probing_.note_send_to(post.envelope.destination);
  }
  return Turn::steps;
}

/// A blocking send pays only if it does not wait for its message, or is synchronous.
Turn Posting::pay_send(Strand& strand) {
  if (!mpi_.protocol.is_detached(strand.send) && strand.send.mode != SendMode::synchronous) return Turn::goes_on;
  return mpi_.pay(strand, &Overheads::send, strand.send);
}

Turn Posting::post_kept_send(Strand& strand) { return post_send(strand, strand.send, strand.use); }

Turn Posting::post_kept_receive(Strand& strand) { return post_receive(strand, strand.receive, strand.use); }

/// A post to or from the null process still takes its place among those that can be named.
Turn Posting::post_nothing(Strand& strand) {
  waiting_.add(strand, mpi_.messages.make_request(strand.id, Request::Kind::settled), strand.use);
  return strand.plan.follow(mpi_.plans.nothing);
}

/// Nobody holds a lock while time passes.
Turn Posting::lock(Strand& strand, Rank mailbox) {
  if (!locked_[mailbox]) {
    locked_[mailbox] = true;
    return Turn::steps;
  }
  lock_queues_[mailbox].push_back(strand.id);
  return Turn::blocks;
}

Turn Posting::unlock(Rank mailbox) {
  const auto queue = lock_queues_.find(mailbox);
  if (queue == lock_queues_.end()) {
    locked_[mailbox] = false;
    return Turn::steps;
  }
  mpi_.strands.make_ready(queue->second.front());
  queue->second.pop_front();
  if (queue->second.empty()) lock_queues_.erase(queue);
  return Turn::steps;
}

Turn Posting::look_if_eager(const Strand& strand) const {
  return step_if(strand.send.bytes < mpi_.job.settings.mpi.eager_below);
}

Turn Posting::look_if_no_eager_match(const Strand& strand) {
  return step_if(strand.receive.bytes < mpi_.job.settings.mpi.eager_below &&
                 mpi_.mailboxes.find_eager_send(strand.receive.envelope) == none<MessageId>);
}

}  // namespace mpr
