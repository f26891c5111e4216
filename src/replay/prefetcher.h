#pragma once

#include <array>

#include "base/prefetch.h"
#include "mpi/calls/mpi_state.h"

namespace mpr {

/// Brings into the cache what strands will need next. It has no effect on results.
///
/// When a computation ends, the next calls, their mailboxes and their matches are each found through the one before. So
/// they are fetched in stages, with other work in between. On a halo exchange that takes 6 % off a run of 5,120 ranks,
/// and 8 % at 65,536. Prefetching for bursts of turns, ends and arrivals takes 5 % off at 262,144.
class Prefetcher {
 public:
  /// Below this, `prepare` saves nothing.
  static constexpr Rank least_ranks = 2000;

  explicit Prefetcher(const MpiState& mpi)
      : mpi_(mpi), fetches_paths_(mpi.job.program.rank_count() >= least_ranks_for_paths) {}

  /// Takes the next stage for the strand that will wake first.
  void prepare(StrandId id) {
    if (id != id_) return start(id);
    if (stage_ != Stage::ready) take_stage();
  }

  // These two serve smaller jobs too. Together they take about 2 % off the benchmark suite.
  /// The path of a post's message, which comes while the mailbox is searched.
  void fetch_path(const Envelope& envelope) const {
    if (fetches_paths_ && (envelope.source | envelope.destination) >= 0)
      fetch_path(envelope.source, envelope.destination);
  }
  /// The actions after those that the strand is reading.
  static void fetch_actions(const Strand& strand) { prefetch(strand.cursor.next + cache_line); }

  /// Not every token is a message's id, so it may lie beyond them all.
  void fetch_message(MessageId id) const {
    if (index_of(id) < mpi_.messages.extent()) prefetch(&mpi_.messages[id]);
  }

  /// For when thousands of strands take turns: each has left the cache by its next.
  void fetch_for_turns() const {
    prefetch(&mpi_.strands[mpi_.strands.ready_after(16)]);
    prefetch(mpi_.strands[mpi_.strands.ready_after(8)].cursor.next);
  }

 private:
  /// The paths of fewer ranks stay in the cache.
  static constexpr Rank least_ranks_for_paths = 400;

  enum class Stage : std::uint8_t { calls, mailboxes, matches, ready };
  /// Where a coming post will look, and for what.
  struct Search {
    const Mailbox* mailbox;
    Role role;
    Rank source;
  };

  void fetch_path(Rank source, Rank destination) const {
    mpi_.job.engine.network().prefetch(mpi_.job.placement[source], mpi_.job.placement[destination]);
  }
  void start(StrandId id);
  void take_stage();
  void read_posts(ActionCursor cursor);

  const MpiState& mpi_;
  bool fetches_paths_;
  StrandId id_ = none<StrandId>;
  Stage stage_ = Stage::ready;
  std::size_t search_count_ = 0;
  std::array<Search, 16> searches_{};
};

}  // namespace mpr
