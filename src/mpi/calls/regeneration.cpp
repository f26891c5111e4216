#include "mpi/calls/regeneration.h"

namespace mpr {
namespace {

/// A shorter replay has nothing to gain, and keeps one clock, which rounds as SimGrid's does.
constexpr std::uint64_t messages_before_the_first = 1 << 14;

}  // namespace

Regeneration::Regeneration(MpiState& mpi, const Posting& posting)
    : mpi_(mpi),
      posting_(posting),
      is_on_(mpi.job.has_clock_to_itself && is_possible(mpi.job.program, mpi.job.platform, mpi.job.settings)),
      least_messages_(mpi.job.first_sync_point ? 0 : messages_before_the_first),
      sync_points_begun_(mpi.job.first_sync_point ? *mpi.job.first_sync_point * mpi.job.program.sync_stride() : 0) {}

/// Each of these reads the time of day, or remembers something: other algorithms, for one, which ranks share a node.
bool Regeneration::is_possible(const Program& program, const Platform& platform, const Settings& settings) {
  const std::string& selector = settings.collectives.selector.value;
  return program.kept_sync_points() > 0 && platform.timelines().empty() && !settings.uses_connections() &&
         settings.network.sharing != NetworkSettings::Sharing::infiniband && settings.network.tolerance == 0 &&
         (selector.empty() || selector == "default") && settings.collectives.algorithms.empty() &&
         settings.ranks.ending != RankSettings::Ending::abandon_then_barrier;
}

void Regeneration::note_collective(const Strand& strand, const Action& action) {
  if (strand.rank() != 0 || !is_on_) return;
  is_at_sync_point_ = synchronises_all(action, mpi_.job.program.communicators());
  sync_points_begun_ += is_at_sync_point_ ? 1 : 0;
}

Turn Regeneration::turn_around(Strand& strand) {
  strand.plan.follow(mpi_.plans.nothing);
  if (strand.rank() != 0 || !is_at_sync_point_ || posting_.message_count() < least_messages_) return Turn::goes_on;
  const std::size_t answers_awaited = mpi_.job.placement.size() - 1;
  is_due_ =
      mpi_.messages.in_use() == answers_awaited && mpi_.job.engine.activity_count() == 0 && !mpi_.strands.any_ready();
  return is_due_ ? Turn::blocks : Turn::goes_on;
}

std::uint64_t Regeneration::resume() {
  is_due_ = false;
  mpi_.strands.make_ready(strand_of(0));
  return sync_points_begun_ - 1;
}

}  // namespace mpr
