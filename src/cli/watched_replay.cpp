#include "cli/watched_replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "cli/interrupt.h"
#include "cli/progress_line.h"
#include "trace/workers.h"

namespace mpr {
namespace {

std::uint64_t action_count_of(const Scenario& scenario) {
  std::uint64_t count = scenario.program->action_count();
  for (const Neighbour& job : scenario.neighbours) count += job.program->action_count();
  return count;
}

double share_done(const Progress& progress, const Scenario& scenario) {
  return static_cast<double>(progress.actions) /
         static_cast<double>(std::max<std::uint64_t>(action_count_of(scenario), 1));
}

std::string progress_text(const Progress& progress, const Scenario& scenario, double elapsed) {
  const double share = share_done(progress, scenario);
  // A collective is one action, so the share done would say little.
  if (progress.wants_tolerance)
    return fmt::format("{:.6f} s simulated; dense traffic is faster with --tolerance 0.01", progress.now);
  const auto left = static_cast<std::int64_t>(share > 0 ? elapsed * (1 - share) / share : 0);
  return fmt::format("{:.6f} s simulated, {:.0f} % done, {:.2f} M messages/s, {}:{:02} left", progress.now, 100 * share,
                     1e-6 * static_cast<double>(progress.messages) / elapsed, left / 60, left % 60);
}

}  // namespace

MachineResult watched_replay(const Variant& variant, const JobObservers& observers, bool shows_progress) {
  using Clock = std::chrono::steady_clock;
  std::optional<ProgressLine> line;
  if (shows_progress) line.emplace("replaying");
  Clock::time_point start = Clock::now();
  std::uint64_t actions = 0;
  const auto keep_going = [&](const Progress& progress) {
    // A replay that fails may be done again, to say why.
    if (progress.actions < std::exchange(actions, progress.actions)) start = Clock::now();
    if (line && line->is_visible()) {
      const std::chrono::duration<double> elapsed = Clock::now() - start;
      line->update(progress_text(progress, variant.scenario, elapsed.count()));
    }
    return !interrupted();
  };
  return replay_jobs(variant, observers, keep_going, Metering::as_settings_say, usable_cores());
}

Diagnostic why_unfinished(const ReplayResult& result, const Scenario& scenario) {
  if (result.failure) return *result.failure;
  return {.message = fmt::format("interrupted at {:.6f} s of simulated time, after {} of {} actions ({:.0f} %)",
                                 result.progress.now, result.progress.actions, action_count_of(scenario),
                                 100 * share_done(result.progress, scenario))};
}

}  // namespace mpr
