#pragma once

#include <span>

#include "base/prefetch.h"
#include "engine/buffer.h"
#include "mpi/calls/mpi_state.h"

namespace mpr {

/// Brings into the cache what strands will need next. It has no effect on results.
///
/// When a computation ends, the next calls, their mailboxes and their matches are each found through the one before. So
/// they are fetched in stages, each for a batch of strands, whose misses then overlap.
class Prefetcher {
 public:
  /// Below this, batches save nothing.
  static constexpr Rank least_ranks = 2000;

  explicit Prefetcher(const MpiState& mpi)
      : mpi_(mpi),
        fetches_paths_(mpi.job.program.rank_count() >= least_ranks_for_paths &&
                       mpi.job.program.rank_count() < least_ranks) {}

  // For tokens of this job.
  void fetch_for_wakes(std::span<const std::uint32_t> tokens);
  void fetch_for_arrivals(std::span<const std::uint32_t> tokens);

  // These two serve smaller jobs too. Together they take about 2 % off the benchmark suite.
  /// The path of a post's message, which comes while the mailbox is searched.
  [[gnu::always_inline]] void fetch_path(const Envelope& envelope) const {
    if (fetches_paths_ && (envelope.source | envelope.destination) >= 0)
      mpi_.job.engine.network().prefetch(host_of(envelope.source), host_of(envelope.destination));
  }
  /// The actions after those that the strand is reading.
  static void fetch_actions(const Strand& strand) { prefetch(strand.cursor.next + cache_line); }

  /// For when thousands of strands take turns: each has left the cache by its next.
  void fetch_for_turns() const {
    prefetch(&mpi_.strands[mpi_.strands.ready_after(16)]);
    prefetch(mpi_.strands[mpi_.strands.ready_after(8)].cursor.next);
  }

 private:
  /// The paths of fewer ranks stay in the cache.
  static constexpr Rank least_ranks_for_paths = 400;

  /// A coming post, and the role that it will look for.
  struct Search {
    Rank source;
    Rank destination;
    Role role;
  };

  const HostId& host_of(Rank rank) const { return mpi_.job.placement[rank]; }
  void fetch_strand(StrandId id);
  void fetch_next_call(const Strand& strand) const;
  void list_posts(ActionCursor cursor);

  const MpiState& mpi_;
  bool fetches_paths_;
  Buffer<StrandId> strands_;
  Buffer<Search> searches_;
};

}  // namespace mpr
