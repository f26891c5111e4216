#pragma once

#include <set>
#include <vector>

#include "mpi/calls/collective_calls.h"

namespace mpr {

/// What ranks do before their first line and after their last: MPI_Init and MPI_Finalize.
class Lifecycle {
 public:
  /// Of the rank that finished last.
  struct Finish {
    Rank rank = 0;
    Seconds time = 0;
    Seconds since_init = 0;
  };

  Lifecycle(MpiState& mpi, Posting& posting, Waiting& waiting, CollectiveCalls& collectives);

  void note_init(Rank rank) { ranks_[rank].init_time = mpi_.job.engine.now(); }
  /// Takes a rank that has no line left one stage nearer to its exit.
  Turn next_stage(Strand& strand);

  bool is_finalizing(Rank rank) const { return ranks_[rank].stage >= Stage::lingering; }
  bool has_exited(Rank rank) const { return ranks_[rank].stage == Stage::exited; }
  bool all_exited() const { return unexited_ == 0; }
  Seconds init_time(Rank rank) const { return ranks_[rank].init_time; }
  const Finish& last_finish() const { return last_finish_; }

  /// Ends the sleeping of 2013's MPI_Finalize, for when its messages will never be received. False if no rank sleeps
  /// so.
  bool stop_lingering();

  // Ops.
  Turn start(Strand& strand);
  Turn linger(Strand& strand);

 private:
  enum class Stage : std::uint8_t { acting, draining, in_last_barrier, lingering, exited };
  struct RankState {
    Seconds init_time = 0;
    Stage stage = Stage::acting;
  };

  void finish(Rank rank);

  MpiState& mpi_;
  Posting& posting_;
  Waiting& waiting_;
  CollectiveCalls& collectives_;
  std::vector<RankState> ranks_;
  Rank unfinished_;
  Rank unexited_;
  Finish last_finish_;
  std::set<Rank> lingering_;
  bool may_linger_ = true;
};

}  // namespace mpr
