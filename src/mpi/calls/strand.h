#pragma once

#include <array>

#include "mpi/calls/plans.h"
#include "mpi/collectives/schedule.h"
#include "mpi/pending_requests.h"
#include "trace/program.h"

namespace mpr {

/// What becomes of the request of a post.
struct RequestUse {
  enum class Kind : std::uint8_t {
    awaited,  ///< By the call that posts it.
    pending,  ///< Until a wait or a test of the trace names it.
    in_lane,  ///< Until a step of its collective waits for it.
  };

  Kind kind = Kind::awaited;
  bool claimed = false;
  Lane lane = 0;
  Slot slot = none<Slot>;

  bool is_awaited() const { return kind == Kind::awaited; }
};

/// One thread of MPI calls, as a state machine: a rank's own, or one of its non-blocking collectives.
/// It has left the cache by its next turn, so all that a plain post or wait needs is in its first 64 bytes.
struct alignas(cache_line) Strand {
  PlanCursor plan;
  ActionCursor cursor;           ///< A non-blocking collective's has only the rank and the line.
  Schedule schedule;             ///< Of the collective under way.
  std::uint64_t blocked_at = 0;  ///< How many blockings of any strand came before its last.
  std::uint32_t awaited = 0;     ///< Requests that the present wait has yet to collect.
  std::uint32_t finished = 0;    ///< Those of them that are ready to be.
  bool blocked = false;          ///< On a request.
  bool collects = false;         ///< Its next `wait` op begins by collecting a request.
  /// Whether its time is the rank's. A non-blocking collective's is so only while it holds up its caller.
  bool in_foreground = true;
  bool holds_caller = false;
  StrandId id = none<StrandId>;
  RequestTable pending;
  RequestList to_collect;  ///< The finished requests, where it matters which is which.

  // The collective under way.
  CommId comm = CommId::world;
  std::int32_t tag = 0;
  std::array<RequestList, lane_count> lanes;
  RequestId background = none<RequestId>;  ///< The request that a non-blocking collective's strand completes.

  // What a call keeps for a later turn.
  RequestUse use;
  Flops flops = 0;
  Post send;
  Post receive;

  Rank rank() const { return cursor.rank; }
};
// With a power of two, the first lines of all strands would compete for a few sets of the cache.
static_assert(sizeof(Strand) == 3 * cache_line);

}  // namespace mpr
