// Waiting and testing for requests, sleeping and computing.

#include <algorithm>

#include "replay/replayer_inline.h"

namespace mpr {

Replayer::Turn Replayer::begin_completion(Strand& strand, const Action& action) {
  if (action.kind == ActionKind::wait) {
    const RequestId oldest = listings_.oldest_in(strand.listing, action.slot);
    if (oldest != none<RequestId>) await_listed(strand, oldest);
    return begin_wait(strand);
  }
  if (action.kind == ActionKind::wait_all) {
    listings_.unlist_all(strand.listing, action.requests, action.slots, [&](RequestId id) { add_awaited(strand, id); });
    return begin_wait(strand);
  }

  RankState& rank = ranks_[strand.rank()];
  rank.kind = action.kind;
  rank.set = action.requests;
  rank.slots = action.slots;
  rank.slot = action.slot;
  // The places that tests left behind count as done, but finish nothing.
  for (const RequestId id : selection_of(strand)) {
    if (messages_[id].kind != Request::Kind::spent) continue;
    await_listed(strand, id);
    if (action.kind == ActionKind::test) return Turn::goes_on;
  }
  if (selection_of(strand).empty()) return Turn::goes_on;
  const bool waits = action.kind == ActionKind::wait_any || action.kind == ActionKind::wait_some;
  return follow(strand, waits ? plans_.wait_any : plans_.test);
}

std::span<const RequestId> Replayer::selection_of(const Strand& strand) {
  const RankState& rank = ranks_[strand.rank()];
  if (rank.kind == ActionKind::test) return listings_.select(strand.listing, RequestSet::listed, {&rank.slot, 1});
  return listings_.select(strand.listing, rank.set, rank.slots);
}

void Replayer::await_listed(Strand& strand, RequestId id) {
  listings_.unlist(strand.listing, id);
  add_awaited(strand, id);
}

/// Shows the oldest finished request to observers, and pays for it.
Replayer::Turn Replayer::take_in(Strand& strand) {
  const RequestId id = messages_.pop(strand.to_take_in);
  const bool receives = messages_[id].kind == Request::Kind::receive;
  if (receives && audience_.present()) audience_.received(message_of(id));
  const Post& send = messages_[message_of(id)].post;
  const bool pays = receives && !overheads_.all_free() && mailboxes_.is_detached(send);
  const Turn turn = pays ? pay(strand, &Overheads::receive, send) : Turn::goes_on;
  messages_.release(id);
  return turn;
}

Replayer::Turn Replayer::await_any(Strand& strand) {
  const std::span selection = selection_of(strand);
  if (std::ranges::any_of(selection, [this](RequestId id) { return messages_[id].done; })) return Turn::goes_on;
  for (const RequestId id : selection) messages_[id].awaited = Request::Awaited::among_any;
  return block(strand);
}

Replayer::Turn Replayer::choose_finished(Strand& strand) {
  const ActionKind kind = ranks_[strand.rank()].kind;
  const bool just_one = kind == ActionKind::wait_any || kind == ActionKind::test_any;
  bool chosen = false;
  for (const RequestId id : selection_of(strand)) {
    messages_[id].awaited = Request::Awaited::no;
    if (!messages_[id].done || (just_one && chosen)) continue;
    await_listed(strand, id);
    chosen = true;
  }
  return Turn::goes_on;
}

Replayer::Turn Replayer::conclude_test(Strand& strand) {
  const std::span selection = selection_of(strand);
  const auto is_done = [this](RequestId id) { return messages_[id].done; };
  const ActionKind kind = ranks_[strand.rank()].kind;
  const bool succeeds =
      kind == ActionKind::test_all ? std::ranges::all_of(selection, is_done) : std::ranges::any_of(selection, is_done);
  const RequestId first = selection.front();
  const bool claimed = listings_.is_claimed(first);
  const Slot slot = ranks_[strand.rank()].slot;
  if (succeeds) {
    choose_finished(strand);
    if (kind == ActionKind::test) {
      listings_.enlist(strand.listing, messages_.make_request(id_of(strand), Request::Kind::spent), slot, claimed);
    }
    if (strand.awaited > 0) ++strand.op;  // the look was its step
    return Turn::goes_on;
  }
  if (settings_.mpi.delays_grow) ++test_misses_;
  if (kind == ActionKind::test) {
    // As in SimGrid, the request goes behind the others of its key.
    listings_.unlist(strand.listing, first);
    listings_.enlist(strand.listing, first, slot, claimed);
  }
  return follow(strand, plans_.nothing);
}

Replayer::Turn Replayer::sleep(Strand& strand, Seconds duration, Busy why) {
  if (duration <= 0) return Turn::goes_on;
  engine_.sleep(duration, index_of(id_of(strand)));
  if (audience_.present() && strand.in_foreground) audience_.begin_busy(strand.rank(), why, duration);
  return Turn::blocks;
}

Replayer::Turn Replayer::compute(Strand& strand, Flops flops, Busy why) {
  const HostId host = placement_[strand.rank()];
  engine_.compute(host, flops, index_of(id_of(strand)));
  if (audience_.present() && strand.in_foreground) {
    audience_.begin_busy(strand.rank(), why, why == Busy::computing ? flops : flops / platform_.hosts()[host].speed);
  }
  return Turn::blocks;
}

}  // namespace mpr
