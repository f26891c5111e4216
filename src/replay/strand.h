#pragma once

#include <array>
#include <span>

#include "mpi/collectives/schedule.h"
#include "mpi/requests.h"
#include "replay/plans.h"

namespace mpr {

/// One thread of MPI calls, as a state machine: a rank's own, or one of its non-blocking collectives.
struct Strand {
  /// Where the request of a post goes.
  enum class Keep : std::uint8_t { awaited, listed, in_lane };

  const Op* op = nullptr;  ///< The next one.
  Rank rank = 0;
  std::uint32_t awaited = 0;     ///< Requests that the present wait has yet to collect.
  RequestList finished;          ///< Those of them that are ready to be.
  std::uint64_t blocked_at = 0;  ///< How many blockings of any strand came before its last.
  bool blocked = false;          ///< On a request.
  /// Whether its time is the rank's. A non-blocking collective's is so only while it makes its first posts.
  bool in_foreground = true;

  // What the present call is about.
  Keep keep = Keep::awaited;
  bool claimed = false;
  Slot slot = none<Slot>;
  Lane lane = 0;
  std::uint32_t line = 0;
  Post send;
  Post receive;
  Flops flops = 0;

  // The collective under way.
  Schedule schedule;
  CommId comm = CommId::world;
  std::int32_t tag = 0;
  std::array<RequestList, lane_count> lanes;
  RequestId background = none<RequestId>;  ///< The request that a non-blocking collective's strand completes.
};

/// What a rank has beside its own strand.
struct RankState {
  enum class Stage : std::uint8_t { acting, draining, in_last_barrier, lingering, exited };

  ActionCursor cursor;
  Seconds origin = 0;  ///< When it ran `init`.
  Stage stage = Stage::acting;
  bool locked = false;  ///< Its mailbox.

  // The wait, test or probe under way.
  ActionKind kind = ActionKind::remark;
  RequestSet set = RequestSet::all;
  bool probe_hit = false;
  std::span<const Slot> slots;
};

}  // namespace mpr
