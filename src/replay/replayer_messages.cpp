// Posting sends and receives, and probing for a message.

#include "replay/replayer.h"

namespace mpr {

Replayer::Turn Replayer::begin_send(Strand& strand) {
  if (strand.send.envelope.destination == null_process) return keep_nothing(strand);
  return follow(strand, strand.keep == Strand::Keep::awaited ? plans_.send : plans_.isend);
}

Replayer::Turn Replayer::begin_receive(Strand& strand) {
  if (strand.receive.envelope.source == null_process) return keep_nothing(strand);
  return follow(strand, strand.keep == Strand::Keep::awaited ? plans_.recv : plans_.irecv);
}

Replayer::Turn Replayer::begin_exchange(Strand& strand) {
  strand.keep = Strand::Keep::awaited;
  const Rank destination = strand.send.envelope.destination;
  const Rank source = strand.receive.envelope.source;
  if (destination == null_process) return begin_receive(strand);
  if (source == null_process) return follow(strand, plans_.isend_and_wait);
  if (destination != strand.rank || source != strand.rank) return follow(strand, plans_.exchange);
  mailboxes_.check_fit(strand.send, strand.receive);
  return follow(strand, plans_.nothing);
}

Replayer::Turn Replayer::post_send(Strand& strand) {
  const bool detached = mailboxes_.is_detached(strand.send);
  const RequestId request = detached ? none<RequestId> : requests_.make(id_of(strand), Request::Kind::send);
  const Mailboxes::Posted posted = mailboxes_.send(strand.send, request);
  keep(strand, request);
  if (posted.matched) prefetch_partner(strand.send.envelope.destination, mailboxes_[posted.message].receive);
  ++result_.progress.messages;
  if (!sends_under_way_.empty()) ++sends_under_way_[strand.rank];
  if (audience_.present()) audience_.posted(posted, Role::sender);
  const Rank destination = strand.send.envelope.destination;
  if (!parked_.empty() && parked_.erase(destination) > 0) wake(strand_of(destination));
  return Turn::steps;
}

Replayer::Turn Replayer::post_receive(Strand& strand) {
  const RequestId request = requests_.make(id_of(strand), Request::Kind::receive);
  const Mailboxes::Posted posted = mailboxes_.receive(strand.receive, request);
  const Message& message = mailboxes_[posted.message];
  if (message.send != none<RequestId>) prefetch_partner(message.post.envelope.source, message.send);
  requests_[request].message = posted.message;
  requests_[request].done = message.arrived;
  keep(strand, request);
  if (audience_.present()) audience_.posted(posted, Role::receiver);
  return Turn::steps;
}

/// The side that posted first has long left the cache, and is needed when the message arrives.
void Replayer::prefetch_partner(Rank rank, RequestId request) {
  __builtin_prefetch(&requests_[request]);
  __builtin_prefetch(&strands_[strand_of(rank)]);
  __builtin_prefetch(&ranks_[rank]);
}

/// None stands for a post with nothing to wait for, which still takes its place among those that can be named.
void Replayer::keep(Strand& strand, RequestId id) {
  if (strand.keep == Strand::Keep::awaited) {
    if (id != none<RequestId>) add_awaited(strand, id);
    return;
  }
  if (id == none<RequestId>) id = requests_.make(id_of(strand), Request::Kind::settled);
  if (strand.keep == Strand::Keep::listed) return requests_.enlist(strand.rank, id, strand.slot, strand.claimed);
  requests_.push(strand.lanes[strand.lane], id);
}

Replayer::Turn Replayer::keep_nothing(Strand& strand) {
  keep(strand, none<RequestId>);
  return follow(strand, plans_.nothing);
}

Replayer::Turn Replayer::pay(Strand& strand, SizeTable Overheads::* overhead, const Post& send) {
  return sleep(strand, (overheads_.on(placement_[strand.rank]).*overhead).at(send.bytes), Busy::overhead);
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
  next_round_.push_back(queue->second.front());
  queue->second.pop_front();
  if (queue->second.empty()) lock_queues_.erase(queue);
  return Turn::steps;
}

Replayer::Turn Replayer::begin_probe(Strand& strand) {
  const double speed = platform_.hosts()[placement_[strand.rank]].speed;
  strand.flops = (1 + probe_misses_) * settings_.mpi.probe_delay * speed;
  return Turn::goes_on;
}

Replayer::Turn Replayer::pay_probe(Strand& strand) {
  pollers_.insert(strand.rank);
  return compute(strand, strand.flops, Busy::overhead);
}

void Replayer::look_for(Strand& strand, MessageId found) {
  ranks_[strand.rank].probe_hit = found != none<MessageId>;
  if (found != none<MessageId>) strand.receive.bytes = mailboxes_[found].post.bytes;
}

Replayer::Turn Replayer::conclude_probe(Strand& strand) {
  pollers_.erase(strand.rank);
  if (ranks_[strand.rank].probe_hit) {
    probe_misses_ = 0;
    return begin_receive(strand);
  }
  if (settings_.mpi.delays_grow) ++probe_misses_;
  follow(strand, plans_.probe);
  if (settings_.mpi.probe_delay > 0 || mailboxes_.find_send(strand.receive.envelope) != none<MessageId>) {
    return Turn::goes_on;
  }
  parked_.insert(strand.rank);
  if (audience_.present()) audience_.begin_busy(strand.rank, Busy::overhead, 0);
  return Turn::blocks;
}

}  // namespace mpr
