#pragma once

#include <optional>
#include <span>

#include "engine/engine.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

/// Counts over all jobs, by which their simulation knows that it is over, or stuck.
struct RankCounts {
  std::size_t running = 0;
  /// Ranks in a delay between two looks, which would go on for ever if nothing else happened.
  std::size_t polling = 0;
};

/// What a job is given, and all its parts read.
struct JobContext {
  const Program& program;
  const Platform& platform;
  const Settings& settings;
  std::span<const HostId> placement;  ///< Each rank's host.
  Engine& engine;
  Tokens tokens;
  RankCounts& rank_counts;
  bool can_be_done_again = false;    ///< It is the first attempt, and no observer or editor follows any job.
  bool has_clock_to_itself = false;  ///< It is the only job, and starts at 0.
  /// The kept sync point at which its ranks begin, if not at their first lines.
  std::optional<std::size_t> first_sync_point;
};

}  // namespace mpr
