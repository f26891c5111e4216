#pragma once

#include <span>
#include <vector>

#include "mpi/calls/mpi_state.h"
#include "mpi/finished_requests.h"

namespace mpr {

/// Requests from their post to their end: the waits and tests that name them, and their completion.
class Waiting {
 public:
  explicit Waiting(MpiState& mpi);

  RequestTable open_table(Rank rank) { return pending_.open(mpi_.job.program.slot_count(rank)); }
  /// Takes charge of the request of a post.
  void add(Strand& strand, RequestId id, const RequestUse& use);
  /// Adds a request to those that the strand's next `wait` op collects.
  void await(Strand& strand, RequestId id);

  /// The message has arrived.
  void complete_both_sides(MessageId id);
  /// For a protocol in which the two sides complete at different times.
  void complete_side(MessageId id, Role role);
  void complete(RequestId id, Request& request);

  /// Whether a strand is blocked on the request, among others perhaps.
  bool is_waited_for(const Request& request) const;

  // The starts of calls.
  Turn begin_wait(Strand& strand) const { return strand.plan.follow(mpi_.plans.wait); }
  Turn begin_wait_for_one(Strand& strand, Slot slot);
  Turn begin_wait_all(Strand& strand, RequestSet set, std::span<const Slot> slots);
  /// Of the actions that take whatever has finished: waitany, waitsome and the tests.
  Turn begin_choice(Strand& strand, const Action& action);

  // Ops.
  Turn wait(Strand& strand);
  Turn wait_for_any(Strand& strand);
  Turn choose_finished(Strand& strand);
  Turn pay_test(Strand& strand);
  Turn look_at_requests(Strand& strand);
  Turn conclude_test(Strand& strand);
  Turn reset_test_delay();

 private:
  /// The action of `begin_choice` that a rank is in.
  struct Choice {
    ActionKind kind = ActionKind::test;
    RequestSet set = RequestSet::all;
    Slot slot = none<Slot>;
    std::span<const Slot> slots;
    bool blocks = false;  ///< Right now, for any of its requests.

    /// Whether it takes some of all that are pending, however many those are.
    bool uses_index() const {
      return set != RequestSet::listed && kind != ActionKind::test && kind != ActionKind::test_all;
    }
  };

  void add_finished(Strand& strand, RequestId id);
  void await_pending(Strand& strand, RequestId id);
  std::span<const RequestId> candidates_of(const Strand& strand);
  bool has_finished_candidate(Strand& strand);
  bool drop_spent(Strand& strand);
  void complete_among_any(RequestId id, Request& request);
  Turn collect_oldest(Strand& strand);
  void tell_completion(RequestId id, bool ends_wait);

  MpiState& mpi_;
  /// Whether it matters which request a wait collects, to observers or for its overhead. Else they are only counted.
  bool tells_requests_apart_;
  PendingRequests pending_;
  FinishedRequests finished_;
  std::vector<bool> has_spent_;  ///< By rank: whether its tests may have left places behind.
  std::vector<Choice> choices_;  ///< By rank; empty if no action needs it.
  double test_misses_ = 0;       ///< A test waits longer after each miss. As in SimGrid, all ranks share the count.
};

[[gnu::always_inline]] inline void Waiting::add(Strand& strand, RequestId id, const RequestUse& use) {
  if (use.is_awaited()) return await(strand, id);
  if (use.kind == RequestUse::Kind::pending) return pending_.add(strand.pending, id, use.slot, use.claimed);
  mpi_.messages.push(strand.lanes[use.lane], id);
}

inline void Waiting::await(Strand& strand, RequestId id) {
  Request& request = mpi_.messages[id];
  if (!request.is_real()) return mpi_.messages.release(id);
  ++strand.awaited;
  request.awaited = Request::Awaited::among_all;
  if (request.done) add_finished(strand, id);
}

inline void Waiting::add_finished(Strand& strand, RequestId id) {
  ++strand.finished;
  if (tells_requests_apart_) return mpi_.messages.push(strand.to_collect, id);
  mpi_.messages.release(id);
}

[[gnu::always_inline]] inline void Waiting::complete(RequestId id, Request& request) {
  request.done = true;
  if (request.awaited > Request::Awaited::among_all) return complete_among_any(id, request);
  if (mpi_.observers.any()) tell_completion(id, request.awaited == Request::Awaited::among_all);
  if (request.awaited == Request::Awaited::no) return;
  Strand& strand = mpi_.strands[request.owner];
  mpi_.strands.unblock(strand);
  add_finished(strand, id);
}

/// Two strands that wait for one message go on in the order in which they blocked.
inline void Waiting::complete_both_sides(MessageId id) {
  auto& [send, receive] = mpi_.messages[id].requests;
  const bool has_sender = send.kind == Request::Kind::send;
  const bool has_receiver = receive.owner != none<StrandId>;
  const bool sender_first =
      has_sender && (!has_receiver || mpi_.strands[send.owner].blocked_at < mpi_.strands[receive.owner].blocked_at);
  receive.done = true;
  if (sender_first) complete(request_of(id, Role::sender), send);
  if (has_receiver) complete(request_of(id, Role::receiver), receive);
  if (has_sender && !sender_first) complete(request_of(id, Role::sender), send);
}

inline Turn Waiting::wait(Strand& strand) {
  if (std::exchange(strand.collects, false)) {
    --strand.awaited;
    --strand.finished;
    if (tells_requests_apart_ && collect_oldest(strand) == Turn::blocks) {
      strand.plan.repeat();
      return Turn::blocks;
    }
  }
  if (strand.awaited == 0) return Turn::goes_on;
  strand.collects = true;
  strand.plan.repeat();
  return strand.finished > 0 ? Turn::steps : mpi_.strands.block(strand);
}

}  // namespace mpr
