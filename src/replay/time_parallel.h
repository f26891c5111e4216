#pragma once

#include <optional>

#include "replay/replay.h"

namespace mpr {

/// Replays stretches of one run side by side, and puts them end to end. The result has the same bits as on one thread.
///
/// A stretch, or *leg*, runs from one regeneration point to a later one: see mpi/calls/regeneration.h. For example,
/// with the sync points A to D and two threads:
///
///     program     start ------- A ------- B ------- C ------- D ------- end
///     thread 0    start ------> A ------> B                   D ------> end
///     thread 1                            B ------> C ------> D
///
/// Thread 1 begins in the middle, with all ranks at B's line. Thread 0 stops at B, since that leg is taken, and turns
/// to the middle of what is left. Only legs that the chain from the start leads to count: if a message was still under
/// way at B, thread 0 has found no regeneration point there, and has gone on.
///
/// Returns nothing if the job is not fit for this, or if a leg that counts has anything to report: a replay on one
/// thread then says what and when. `keep_going` is called from all threads, one at a time.
std::optional<MachineResult> replay_in_legs(const JobSpec& job, const KeepGoing& keep_going, unsigned threads);

}  // namespace mpr
