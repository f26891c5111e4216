#pragma once

#include "mpi/calls/posting.h"

namespace mpr {

/// Finds the *regeneration points* of a replay: moments after which nothing depends on what came before.
///
/// In the default allreduce and barrier, rank 0 hears from all other ranks before it answers any. If nothing else is
/// under way or pending at that moment, each of them just waits for its answer, however late it came. Rank 0 then
/// pauses, and the simulation restarts its clock. So a replay that begins at that collective has the same bits from
/// there on, which is what replay/time_parallel.h needs.
class Regeneration {
 public:
  Regeneration(MpiState& mpi, const Posting& posting);

  /// Whether a replay of this job can have any.
  static bool is_possible(const Program& program, const Platform& platform, const Settings& settings);

  void note_collective(const Strand& strand, const Action& action);
  /// For a Step of that kind.
  Turn turn_around(Strand& strand);

  /// Whether rank 0 has paused.
  bool is_due() const { return is_due_; }
  /// Lets rank 0 go on. Returns how many sync points lie before its present one.
  std::uint64_t resume();

 private:
  MpiState& mpi_;
  const Posting& posting_;
  bool is_on_;
  std::uint64_t least_messages_;
  std::uint64_t sync_points_begun_;
  bool is_at_sync_point_ = false;
  bool is_due_ = false;
};

}  // namespace mpr
