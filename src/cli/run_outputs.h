#pragma once

#include <optional>
#include <vector>

#include "cli/commands.h"
#include "output/log/replay_log.h"
#include "output/paje/paje_trace.h"
#include "output/replayable_trace.h"
#include "replay/replay.h"

namespace mpr {

/// The log and the trace of one run, from their opening to their commit.
class RunOutputs {
 public:
  /// Opens them all, so that a bad name is refused before the replay. `arguments` go into the Paje header.
  RunOutputs(const Scenario& scenario, const LogSpec& spec, OutputSet& files, const Arguments& arguments);

  Log& log() { return log_; }
  std::vector<Observer*> observers();

  /// Commits the trace, and only then logs the total.
  void finish(const ReplayResult& result, double real_seconds);
  /// Keeps what there is under other names.
  void abandon();

 private:
  const Scenario& scenario_;
  Log log_;
  TotalLog total_;
  std::optional<ActionLog> actions_;
  std::optional<PajeTrace> paje_;
  std::optional<ReplayableTrace> replayable_;
};

}  // namespace mpr
