#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/diagnostic.h"
#include "mpi/observer.h"
#include "replay/energy.h"
#include "replay/scenario.h"

namespace mpr {

/// Changes the flops of a program as it is replayed. It sees each action of a rank once, in order, before observers do.
class ActionEditor {
 public:
  virtual ~ActionEditor() = default;
  /// The value that replaces Action::amount.
  virtual double amount(Rank rank, const Action& action) = 0;
};

struct Progress {
  Seconds now = 0;
  std::uint64_t actions = 0;  ///< Begun so far, out of Program::action_count().
  std::uint64_t messages = 0;
  bool wants_tolerance = false;  ///< It is exact, and most of its time goes into sharing crowded links.
};

/// Called every few thousand steps; false stops the replay.
using KeepGoing = std::function<bool(const Progress&)>;

struct ReplayOptions {
  std::vector<Observer*> observers;
  ActionEditor* editor = nullptr;
  KeepGoing keep_going;
};

/// One of several programs that share a machine. Only the first one's observers hear of the clock, links and hosts.
struct JobSpec {
  const Scenario& scenario;
  std::vector<Observer*> observers;
  ActionEditor* editor = nullptr;
};

struct ReplayResult {
  enum class Outcome : std::uint8_t { finished, stopped, failed };

  Outcome outcome = Outcome::finished;
  Seconds simulated_time = 0;  ///< The "Simulation time" of a replay that finished.
  Rank last_rank = 0;          ///< The one that finished last,
  Seconds finished_at = 0;     ///< and the clock when it did.
  Progress progress;           ///< How far it got.
  /// Why it failed: a deadlock, a short receive, a missing route, a host or link that went down.
  std::optional<Diagnostic> failure;
  std::vector<Diagnostic> warnings;
};

struct MachineResult {
  std::vector<ReplayResult> jobs;
  /// Has the progress and the warnings of all jobs. If they have names, its simulated time is the last one's end.
  ReplayResult whole;
  std::size_t last_job = 0;
  std::optional<Energy> energy;  ///< Of a replay that finished, if it was metered.

  /// With the warnings of all jobs.
  ReplayResult of_first_job() const {
    ReplayResult first = jobs.front();
    first.warnings = whole.warnings;
    return first;
  }
};

enum class Metering : std::uint8_t { off, as_settings_say };

/// Runs one replay on the calling thread, without the scenario's neighbours. Throws Error only for bad settings or a
/// collective that is too large for its algorithm; and what an observer throws.
ReplayResult replay(const Scenario& scenario, const ReplayOptions& options = {});

/// Likewise for jobs on one platform, which share its links and cores. If one fails, all do.
/// With more `threads`, any of them may call `keep_going`; the result is the same. See time_parallel.h.
MachineResult replay(std::span<const JobSpec> jobs, KeepGoing keep_going = {},
                     Metering metering = Metering::as_settings_say, unsigned threads = 1);

}  // namespace mpr
