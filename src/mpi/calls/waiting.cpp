#include "mpi/calls/waiting.h"

#include <algorithm>

namespace mpr {
namespace {

bool has_choices(const Program& program) {
  return std::ranges::any_of(action_table,
                             [&](const ActionType& type) { return is_choice(type.kind) && program.has(type.kind); });
}

}  // namespace

Waiting::Waiting(MpiState& mpi)
    : mpi_(mpi),
      tells_requests_apart_(mpi.observers.any() || !mpi.overheads.all_free()),
      pending_(mpi.messages),
      finished_(mpi.messages),
      has_spent_(mpi.job.placement.size()),
      choices_(has_choices(mpi.job.program) ? mpi.job.placement.size() : 0) {}

Turn Waiting::begin_wait_for_one(Strand& strand, Slot slot) {
  const RequestId oldest = pending_.oldest_in(strand.pending, slot);
  if (oldest != none<RequestId>) await_pending(strand, oldest);
  return begin_wait(strand);
}

Turn Waiting::begin_wait_all(Strand& strand, RequestSet set, std::span<const Slot> slots) {
  pending_.remove_all(strand.pending, set, slots, [&](RequestId id) { await(strand, id); });
  return begin_wait(strand);
}

Turn Waiting::begin_choice(Strand& strand, const Action& action) {
  choices_[strand.rank()] = {action.kind, action.requests, action.slot, action.slots};
  if (drop_spent(strand)) return strand.plan.follow(mpi_.plans.nothing);
  const bool has_candidates = choices_[strand.rank()].uses_index()
                                  ? PendingRequests::has_any(strand.pending, action.requests)
                                  : !candidates_of(strand).empty();
  if (!has_candidates) return strand.plan.follow(mpi_.plans.nothing);
  const bool waits = action.kind == ActionKind::wait_any || action.kind == ActionKind::wait_some;
  return strand.plan.follow(waits ? mpi_.plans.wait_any : mpi_.plans.test);
}

/// The places that tests left behind count as done, but finish nothing. Returns whether one ends the call.
bool Waiting::drop_spent(Strand& strand) {
  if (!has_spent_[strand.rank()]) return false;
  const Choice& choice = choices_[strand.rank()];
  for (const RequestId id : candidates_of(strand)) {
    if (mpi_.messages[id].kind != Request::Kind::spent) continue;
    await_pending(strand, id);
    if (choice.kind == ActionKind::test) return true;
  }
  if (choice.kind != ActionKind::test && choice.set == RequestSet::all) has_spent_[strand.rank()] = false;
  return false;
}

bool Waiting::has_finished_candidate(Strand& strand) {
  const Choice& choice = choices_[strand.rank()];
  if (choice.uses_index()) return finished_.oldest(strand.id, strand.pending, choice.set) != none<RequestId>;
  return std::ranges::any_of(candidates_of(strand), [this](RequestId id) { return mpi_.messages[id].done; });
}

std::span<const RequestId> Waiting::candidates_of(const Strand& strand) {
  const Choice& choice = choices_[strand.rank()];
  if (choice.kind == ActionKind::test) return pending_.select(strand.pending, RequestSet::listed, {&choice.slot, 1});
  return pending_.select(strand.pending, choice.set, choice.slots);
}

void Waiting::await_pending(Strand& strand, RequestId id) {
  pending_.remove(strand.pending, id);
  await(strand, id);
}

void Waiting::complete_side(MessageId id, Role role) {
  const RequestId side = request_of(id, role);
  Request& request = mpi_.messages[side];
  request.done = true;
  if (request.owner != none<StrandId>) complete(side, request);
}

/// Shows the oldest finished request to observers, and pays for it.
Turn Waiting::collect_oldest(Strand& strand) {
  const RequestId id = mpi_.messages.pop(strand.to_collect);
  const bool receives = mpi_.messages[id].kind == Request::Kind::receive;
  if (receives && mpi_.observers.any()) mpi_.observers.received(message_of(id));
  const Post& send = mpi_.messages[message_of(id)].post;
  const bool pays = receives && !mpi_.overheads.all_free() && mpi_.protocol.is_detached(send);
  const Turn turn = pays ? mpi_.pay(strand, &Overheads::receive, send) : Turn::goes_on;
  mpi_.messages.release(id);
  return turn;
}

void Waiting::complete_among_any(RequestId id, Request& request) {
  const Choice& choice = choices_[index_of(request.owner)];
  const bool is_in_set = request.is_indexed() && finished_.note(id, choice.set);
  const bool ends_wait = request.awaited != Request::Awaited::indexed || (choice.blocks && is_in_set);
  if (mpi_.observers.any()) tell_completion(id, ends_wait);
  if (ends_wait) mpi_.strands.unblock(mpi_.strands[request.owner]);
}

bool Waiting::is_waited_for(const Request& request) const {
  if (request.awaited != Request::Awaited::indexed) return request.awaited != Request::Awaited::no;
  const Choice& choice = choices_[index_of(request.owner)];
  return choice.blocks && choice.uses_index();
}

void Waiting::tell_completion(RequestId id, bool ends_wait) {
  const Request& request = mpi_.messages[id];
  const Strand& strand = mpi_.strands[request.owner];
  Observers& observers = mpi_.observers;
  if (strand.background != none<RequestId>) observers.note_progress(strand.background, message_of(id), role_of(id));
  if (!ends_wait || !strand.blocked || !strand.in_foreground) return;
  if (request.kind == Request::Kind::collective) return observers.unblock(strand.rank(), id);
  observers.unblock(strand.rank(), message_of(id), role_of(id));
}

Turn Waiting::wait_for_any(Strand& strand) {
  using enum Request::Awaited;
  if (has_finished_candidate(strand)) return Turn::goes_on;
  Choice& choice = choices_[strand.rank()];
  choice.blocks = true;
  if (choice.uses_index()) return mpi_.strands.block(strand);
  for (const RequestId id : candidates_of(strand)) {
    mpi_.messages[id].awaited = mpi_.messages[id].is_indexed() ? indexed_among_any : among_any;
  }
  return mpi_.strands.block(strand);
}

Turn Waiting::choose_finished(Strand& strand) {
  using enum Request::Awaited;
  Choice& choice = choices_[strand.rank()];
  choice.blocks = false;
  const bool just_one = choice.kind == ActionKind::wait_any || choice.kind == ActionKind::test_any;
  if (choice.uses_index()) {
    const auto oldest = [&] { return finished_.oldest(strand.id, strand.pending, choice.set); };
    for (RequestId id = oldest(); id != none<RequestId>; id = just_one ? none<RequestId> : oldest())
      await_pending(strand, id);
    return Turn::goes_on;
  }
  bool chosen = false;
  for (const RequestId id : candidates_of(strand)) {
    mpi_.messages[id].awaited = mpi_.messages[id].is_indexed() ? indexed : no;
    if (!mpi_.messages[id].done || (just_one && chosen)) continue;
    await_pending(strand, id);
    chosen = true;
  }
  return Turn::goes_on;
}

Turn Waiting::pay_test(Strand& strand) {
  mpi_.protocol.enter_library(strand.rank());
  return mpi_.strands.sleep(strand, (1 + test_misses_) * mpi_.job.settings.mpi.test_delay, Busy::overhead);
}

Turn Waiting::look_at_requests(Strand& strand) {
  const Choice& choice = choices_[strand.rank()];
  const auto is_real = [this](RequestId id) { return mpi_.messages[id].is_real(); };
  if (choice.uses_index()) return step_if(pending_.has_real(strand.pending, choice.set));
  return step_if(std::ranges::any_of(candidates_of(strand), is_real));
}

Turn Waiting::conclude_test(Strand& strand) {
  const Choice& choice = choices_[strand.rank()];
  const auto is_done = [this](RequestId id) { return mpi_.messages[id].done; };
  const bool succeeds = choice.kind == ActionKind::test_all ? std::ranges::all_of(candidates_of(strand), is_done)
                                                            : has_finished_candidate(strand);
  const RequestId lone = choice.kind == ActionKind::test ? candidates_of(strand).front() : none<RequestId>;
  const bool claimed = lone != none<RequestId> && pending_.is_claimed(lone);
  if (succeeds) {
    choose_finished(strand);
    if (lone != none<RequestId>) {
      const RequestId place = mpi_.messages.make_request(strand.id, Request::Kind::spent);
      pending_.add(strand.pending, place, choice.slot, claimed);
      has_spent_[strand.rank()] = true;
    }
    strand.collects = strand.awaited > 0;  // the look was its step
    return Turn::goes_on;
  }
  if (mpi_.job.settings.mpi.delays_grow) ++test_misses_;
  if (lone != none<RequestId>) {
    // As in SimGrid, the request goes behind the others of its key.
    pending_.remove(strand.pending, lone);
    mpi_.messages[lone].awaited = Request::Awaited::no;
    pending_.add(strand.pending, lone, choice.slot, claimed);
  }
  return strand.plan.follow(mpi_.plans.nothing);
}

Turn Waiting::reset_test_delay() {
  test_misses_ = 0;
  return Turn::goes_on;
}

}  // namespace mpr
