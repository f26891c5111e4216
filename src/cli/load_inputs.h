#pragma once

#include <cstddef>
#include <vector>

#include "cli/phase_stats.h"
#include "cli/replay_flags.h"

namespace mpr {

/// A scenario, with what the log says about how it came to be.
struct Inputs {
  Scenario scenario;
  std::vector<Assignment> from_platform;
  std::vector<Assignment> overridden;
  std::size_t slot_count = 0;
};

/// Loads with a progress line. The flags' own warnings come first in `diagnostics`.
Inputs load_inputs(const ReplayFlags& flags, PhaseStats& stats, Diagnostics& diagnostics);

}  // namespace mpr
