// Posts that take several turns, and probing for a message.

#include "replay/replayer_inline.h"

namespace mpr {

Replayer::Turn Replayer::begin_exchange(Strand& strand) {
  strand.keep = {};
  const Rank destination = strand.send.envelope.destination;
  const Rank source = strand.receive.envelope.source;
  if (destination == null_process) return follow(strand, source == null_process ? plans_.nothing : plans_.recv);
  if (source == null_process) return follow(strand, plans_.isend_and_wait);
  if (destination != strand.rank() || source != strand.rank()) return follow(strand, plans_.exchange);
  mailboxes_.check_fit(strand.send, strand.receive);
  return follow(strand, plans_.nothing);
}

Replayer::Turn Replayer::post_kept_send(Strand& strand) { return post_send(strand, strand.send, strand.keep); }

Replayer::Turn Replayer::post_kept_receive(Strand& strand) { return post_receive(strand, strand.receive, strand.keep); }

/// A post with nothing to wait for still takes its place among those that can be named.
Replayer::Turn Replayer::keep_nothing(Strand& strand) {
  keep_request(strand, messages_.make_request(id_of(strand), Request::Kind::settled), strand.keep);
  return follow(strand, plans_.nothing);
}

Replayer::Turn Replayer::pay(Strand& strand, SizeTable Overheads::* overhead, const Post& send) {
  return sleep(strand, (overheads_.on(placement_[strand.rank()]).*overhead).at(send.bytes), Busy::overhead);
}

/// Nobody holds a lock while time passes.
Replayer::Turn Replayer::lock(Strand& strand, Rank mailbox) {
  if (!std::exchange(ranks_[mailbox].locked, true)) return Turn::steps;
  lock_queues_[mailbox].push_back(id_of(strand));
  return Turn::blocks;
}

Replayer::Turn Replayer::unlock(Rank mailbox) {
  const auto queue = lock_queues_.find(mailbox);
  if (queue == lock_queues_.end()) {
    ranks_[mailbox].locked = false;
    return Turn::steps;
  }
  ready_.push(queue->second.front());
  queue->second.pop_front();
  if (queue->second.empty()) lock_queues_.erase(queue);
  return Turn::steps;
}

Replayer::Turn Replayer::begin_probe(Strand& strand) {
  const double speed = platform_.hosts()[placement_[strand.rank()]].speed;
  strand.flops = (1 + probe_misses_) * settings_.mpi.probe_delay * speed;
  return Turn::goes_on;
}

Replayer::Turn Replayer::pay_probe(Strand& strand) {
  pollers_.insert(strand.rank());
  return compute(strand, strand.flops, Busy::overhead);
}

void Replayer::look_for(Strand& strand, MessageId found) {
  ranks_[strand.rank()].probe_hit = found != none<MessageId>;
  if (found != none<MessageId>) strand.receive.bytes = messages_[found].post.bytes;
}

Replayer::Turn Replayer::conclude_probe(Strand& strand) {
  pollers_.erase(strand.rank());
  if (ranks_[strand.rank()].probe_hit) {
    probe_misses_ = 0;
    return follow(strand, strand.keep.as == Keep::As::awaited ? plans_.recv : plans_.irecv);
  }
  if (settings_.mpi.delays_grow) ++probe_misses_;
  follow(strand, plans_.probe);
  if (settings_.mpi.probe_delay > 0 || mailboxes_.find_send(strand.receive.envelope) != none<MessageId>) {
    return Turn::goes_on;
  }
  parked_.insert(strand.rank());
  if (audience_.present()) audience_.begin_busy(strand.rank(), Busy::overhead, 0);
  return Turn::blocks;
}

void Replayer::unpark(Rank rank) {
  if (parked_.erase(rank) > 0) wake(strand_of(rank));
}

}  // namespace mpr
