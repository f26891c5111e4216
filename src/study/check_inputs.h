#pragma once

#include <memory>
#include <optional>

#include "replay/scenario.h"
#include "study/load_scenario.h"

namespace mpr {

struct CheckedInputs {
  std::shared_ptr<const Program> program;  ///< Null if the trace could not be read at all.
  /// What to replay in search of deadlocks; none if the trace has errors.
  std::optional<Scenario> scenario;
  /// If not, the scenario has a host for each rank, and a network without contention.
  bool on_given_platform = false;
};

/// Reads as much of each input as its faults allow. `diagnostics` must keep going.
CheckedInputs check_inputs(const ScenarioRequest& request, Diagnostics& diagnostics);

}  // namespace mpr
