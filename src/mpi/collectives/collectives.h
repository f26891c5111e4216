#pragma once

#include <memory>
#include <span>

#include "mpi/collectives/schedule.h"
#include "platform/platform.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// Chooses the algorithm for each collective call of one replay.
class Collectives {
 public:
  /// `placement` is each world rank's host; `communicators` must outlive this object.
  /// Throws Error on a selector or algorithm that we lack.
  Collectives(const CollectiveSettings& settings, const IdVector<CommId, Communicator>& communicators,
              std::span<const HostId> placement);
  Collectives(Collectives&&) noexcept;
  ~Collectives();

  /// All that the caller of a collective or icollective action does, its computation included.
  /// The schedule keeps no reference to `action`; its lists of counts, and this object, must outlive the schedule.
  Schedule schedule(const Action& action);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The negative tag of this kind's messages, as SimGrid's traces show it.
std::int32_t tag_of(CollectiveKind kind);

}  // namespace mpr
