#pragma once

#include <map>
#include <utility>

#include "mpi/calls/posting.h"
#include "mpi/calls/regeneration.h"
#include "mpi/collectives/collectives.h"

namespace mpr {

/// Runs the schedules of collectives: turns each of their steps into a send, a receive, a wait or a computation.
class CollectiveCalls {
 public:
  CollectiveCalls(MpiState& mpi, Posting& posting, Waiting& waiting);

  Turn begin(Strand& strand, const Action& action);
  /// Starts a strand for a non-blocking collective, which may move the caller's.
  Turn begin_in_background(Strand& caller, const Action& action);
  /// Begins the next step of the strand's schedule, or ends the collective.
  Turn next_step(Strand& strand);

  Regeneration& regeneration() { return regeneration_; }

 private:
  Turn end_in_background(Strand& strand);

  MpiState& mpi_;
  Posting& posting_;
  Waiting& waiting_;
  Collectives algorithms_;
  Regeneration regeneration_{mpi_, posting_};
  std::map<std::pair<Rank, CommId>, std::int32_t> background_calls_;  ///< How many each member has begun.
};

}  // namespace mpr
