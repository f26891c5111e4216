#include "trace/otf2/helper/report_doubts.h"

#include <fmt/core.h>

#include <algorithm>

namespace mpr::otf2 {
namespace {

void warn_of_gaps(const Archive& archive, std::span<const Draft> drafts, const Doubts& doubts,
                  Diagnostics& diagnostics) {
  if (doubts.measurement_pauses > 0 || !archive.has_all_communication()) {
    diagnostics.warn({.message = fmt::format("the archive lacks parts of the run (pauses of the measurement: {}), so "
                                             "the time is likely too short",
                                             doubts.measurement_pauses),
                      .remedy = "for the whole run, record with no pause and with all groups of MPI calls enabled"});
  }
  if (drafts.size() > 1 && std::ranges::all_of(drafts, [](const Draft& draft) { return draft.comms.empty(); })) {
    diagnostics.warn({.message = "the archive holds no message and no collective, so only computation is replayed",
                      .remedy = "record with p2p, coll and xnonblock among SCOREP_MPI_ENABLE_GROUPS"});
  }
  if (doubts.events_outside_calls > 0) {
    diagnostics.warn({.message = fmt::format("MPI events outside any MPI call: {}; the waiting before them counts as "
                                             "computation, so the time is likely too long",
                                             doubts.events_outside_calls),
                      .remedy = "record the entering and leaving of MPI calls too"});
  }
}

void warn_of_sizes(const Archive& archive, std::span<const Draft> drafts, const Doubts& doubts,
                   Diagnostics& diagnostics) {
  if (doubts.estimated_splits > 0) {
    diagnostics.warn(
        {.message = fmt::format("calls of MPI_Alltoallv or MPI_Alltoallw with only each rank's totals: {}; "
                                "the bytes are spread in proportion, so the time may be off either way",
                                doubts.estimated_splits),
         .remedy = "'mpireplay record' keeps the size for each pair of ranks"});
  }
  if (doubts.maybe_in_place > 0) {
    diagnostics.notice({.message = fmt::format("collectives whose byte counts would also fit MPI_IN_PLACE: {}; if they "
                                               "used it, their messages on N ranks are 1/N too small",
                                               doubts.maybe_in_place)});
  }
  const bool has_collectives = std::ranges::any_of(drafts, [](const Draft& draft) {
    return std::ranges::any_of(draft.collectives, [](const auto& on_comm) { return !on_comm.second.empty(); });
  });
  if (has_collectives && !archive.is_from_score_p()) {
    diagnostics.notice({.message = fmt::format("the byte counts of collectives are read as Score-P means them, but the "
                                               "archive's creator is '{}'",
                                               archive.creator())});
  }
}

void note_approximations(const Archive& archive, const Doubts& doubts, Diagnostics& diagnostics) {
  std::size_t other_threads = 0;
  for (const Process& process : archive.definitions().ranks) other_threads += process.others.size();
  if (other_threads > 0) {
    diagnostics.notice({.message = fmt::format("further threads and streams: {}; a rank's computation is the time of "
                                               "its main thread, and takes one core",
                                               other_threads)});
  }
  if (doubts.failed_tests > 0) {
    diagnostics.notice({.message = fmt::format("tests that found their request unfinished: {}; the time between them "
                                               "counts as computation, even if the program only polled",
                                               doubts.failed_tests)});
  }
  if (doubts.misnested_regions > 0) {
    diagnostics.notice({.message = fmt::format("regions left out of turn: {}; those inside them are left with them",
                                               doubts.misnested_regions)});
  }
}

}  // namespace

void report_doubts(const Archive& archive, std::span<const Draft> drafts, const Doubts& doubts,
                   Diagnostics& diagnostics) {
  warn_of_gaps(archive, drafts, doubts, diagnostics);
  warn_of_sizes(archive, drafts, doubts, diagnostics);
  note_approximations(archive, doubts, diagnostics);
}

}  // namespace mpr::otf2
