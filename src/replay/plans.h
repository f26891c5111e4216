#pragma once

#include <cstdint>
#include <vector>

#include "settings/settings.h"

namespace mpr {

/// The smallest things that a strand does. An op marked "a step" lets every other ready strand run before the next,
/// which is what fixes the order of ranks within an instant.
enum class Op : std::uint8_t {
  start,  ///< The rank's first op.
  done,   ///< Goes on to the collective's next step, or the rank's next action.
  idle,   ///< A step.

  pay_send,      ///< Sleeps for the overhead of a blocking send.
  pay_isend,     ///< Likewise, of a non-blocking one.
  post_send,     ///< A step.
  post_receive,  ///< A step.

  // With an eager threshold, a post holds the lock of the receiver's mailbox, and looks into it first.
  lock_peer,               ///< A step, or blocks.
  lock_own,                ///< A step, or blocks.
  look_if_eager,           ///< A step, for an eager send.
  look_if_no_eager_match,  ///< A step, for a small receive that the first look left without a match.
  unlock_peer,             ///< A step.
  unlock_own,              ///< A step.

  await,            ///< With nothing awaited, skips the next op. Else a step if a request has finished, or blocks.
  collect,          ///< Takes a finished request, pays for it, and does the `await` before it again.
  await_any,        ///< Blocks until one of the selected requests has finished.
  choose_finished,  ///< Awaits the first of them that has, or all that have.

  compute,  ///< Blocks.

  pay_test,
  look_at_requests,  ///< A step, unless there is nothing real to look at.
  conclude_test,     ///< Ends the plan, or skips to the `collect` of what has finished.
  reset_test_delay,

  begin_probe,
  pay_probe,
  look_for_eager,  ///< A step; skips the next op if there is a match.
  look_for_send,   ///< A step.
  conclude_probe,  ///< Probes again, or goes on to the receive.

  linger,  ///< 2013's MPI_Finalize: sleeps again and again while a message of the rank's is under way.
};

/// Each call as a list of ops, made once from the settings so that a replay pays only for what they turn on.
struct Plans {
  using Plan = std::vector<Op>;

  Plans(const Settings& settings, bool has_overheads);

  Plan start = {Op::start, Op::done};
  Plan nothing = {Op::done};
  Plan send;
  Plan isend;
  Plan isend_and_wait;
  Plan recv;
  Plan irecv;
  Plan exchange;
  Plan wait = {Op::await, Op::collect, Op::done};
  Plan wait_any = {Op::await_any, Op::choose_finished, Op::await, Op::collect, Op::done};
  Plan test = {Op::pay_test, Op::look_at_requests, Op::conclude_test, Op::await,
               Op::collect,  Op::reset_test_delay, Op::done};
  Plan compute;
  Plan probe;
  Plan linger = {Op::linger};
};

}  // namespace mpr
