#pragma once

#include <span>

#include "mpi/collectives/schedule.h"
#include "platform/platform.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// Chooses the algorithm for each collective call of one replay.
class Collectives {
 public:
  /// `placement` is each world rank's host. Throws Error on a selector or algorithm that we lack.
  Collectives(const CollectiveSettings& settings, const IdVector<CommId, Communicator>& communicators,
              std::span<const HostId> placement);

  /// All that the caller of a collective or icollective action does, its computation included.
  /// The schedule keeps no reference to `action`.
  Schedule schedule(const Action& action);
};

/// The negative tag of this kind's messages, as SimGrid's traces show it.
std::int32_t tag_of(CollectiveKind kind);

}  // namespace mpr
