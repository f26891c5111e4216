#pragma once

#include <array>
#include <span>

#include "mpi/collectives/schedule.h"
#include "mpi/listings.h"
#include "replay/plans.h"
#include "trace/program.h"

namespace mpr {

/// Where the request of a post goes.
struct Keep {
  enum class As : std::uint8_t { awaited, listed, in_lane };

  As as = As::awaited;
  bool claimed = false;
  Lane lane = 0;
  Slot slot = none<Slot>;
};

/// One thread of MPI calls, as a state machine: a rank's own, or one of its non-blocking collectives.
/// It has left the cache by its next turn, so all that a plain post or wait needs is in its first 64 bytes.
struct alignas(cache_line) Strand {
  const Op* op = nullptr;        ///< The next one.
  ActionCursor cursor;           ///< A non-blocking collective's has only the rank and the line.
  Schedule schedule;             ///< Of the collective under way.
  std::uint64_t blocked_at = 0;  ///< How many blockings of any strand came before its last.
  std::uint32_t awaited = 0;     ///< Requests that the present wait has yet to collect.
  std::uint32_t finished = 0;    ///< Those of them that are ready to be.
  bool blocked = false;          ///< On a request.
  /// Whether its time is the rank's. A non-blocking collective's is so only while it holds up its caller.
  bool in_foreground = true;
  bool holds_caller = false;
  Listing listing;
  RequestList to_take_in;  ///< The finished requests, if the replay is one that takes them in.

  // The collective under way.
  CommId comm = CommId::world;
  std::int32_t tag = 0;
  std::array<RequestList, lane_count> lanes;
  RequestId background = none<RequestId>;  ///< The request that a non-blocking collective's strand completes.

  // What a call keeps for a later turn.
  Keep keep;
  Flops flops = 0;
  Post send;
  Post receive;

  Rank rank() const { return cursor.rank; }
  /// Starts fetching what tells it its next call.
  void prefetch_next_call() const {
    if (schedule) return schedule.prefetch_frame();
    prefetch(cursor.next);
  }
};

/// What a rank has beside its own strand, and seldom needs.
struct RankState {
  enum class Stage : std::uint8_t { acting, draining, in_last_barrier, lingering, exited };

  Seconds origin = 0;  ///< When it ran `init`.
  Stage stage = Stage::acting;
  bool locked = false;  ///< Its mailbox.

  // The wait, test or probe under way.
  ActionKind kind = ActionKind::remark;
  RequestSet set = RequestSet::all;
  bool probe_hit = false;
  Slot slot = none<Slot>;
  std::span<const Slot> slots;
};

}  // namespace mpr
