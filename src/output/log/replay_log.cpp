#include "output/log/replay_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace mpr {
namespace {

constexpr std::string_view replay_category = "smpi_replay";

Speaker speaker_of(const Scenario& scenario, Rank rank) {
  return {scenario.platform->name_of(scenario.placement[static_cast<std::size_t>(rank)]), rank,
          scenario.settings.log.numbers_processes ? rank + 1 : 0};
}

}  // namespace

bool logs_actions(const LogSpec& spec) { return !spec.destinations(replay_category, Priority::verbose).empty(); }

bool streams_actions(const LogSpec& spec) {
  return std::ranges::any_of(spec.destinations(replay_category, Priority::verbose), [](const auto& destination) {
    return destination.appender.kind == AppenderSpec::Kind::standard_error || destination.appender.path == "-";
  });
}

ActionLog::ActionLog(Log& log, const Scenario& scenario) : channel_(log.channel(replay_category, Priority::verbose)) {
  speakers_.reserve(scenario.placement.size());
  for (Rank rank = 0; rank < scenario.program->rank_count(); ++rank) speakers_.push_back(speaker_of(scenario, rank));
}

void ActionLog::action_ended(Seconds now, Rank rank, const Action& action, Seconds started) {
  if (action.kind == ActionKind::init || action.kind == ActionKind::finalize) return;
  const std::size_t room = action.text.size() + 1 + longest_fixed;
  if (message_.size() < room) message_.resize(room);
  const char* end = put_fixed(put(put(message_.data(), action.text), " "), now - started);
  channel_.write(now, speakers_[static_cast<std::size_t>(rank)], {message_.c_str(), end});
}

TotalLog::TotalLog(Log& log, const Scenario& scenario)
    : scenario_(scenario), total_channel_(log.channel(replay_category, Priority::info)) {
  const LogStyle& style = scenario.settings.log;
  if (style.shows_timing)
    timing_channel_ = log.channel(style.short_total ? "smpi_kernel" : "smpi_utils", Priority::info);
}

void TotalLog::write(const ReplayResult& result, double real_seconds) {
  const Speaker last = speaker_of(scenario_, result.last_rank);
  const Seconds end = result.progress.now;
  if (scenario_.settings.log.short_total) {
    total_channel_.write(result.finished_at, last, fmt::format("Simulation time {:g}", result.simulated_time));
    timing_channel_.write(end, {}, fmt::format("Simulation time: {:g} seconds.", end));
    return;
  }
  total_channel_.write(result.finished_at, last, fmt::format("Simulation time {:f}", result.simulated_time));
  timing_channel_.write(end, {},
                        fmt::format("Simulated time: {:g} seconds. \n\n"
                                    "The simulation took {:g} seconds (after parsing and platform setup)\n"
                                    "0 seconds were actual computation of the application",
                                    end, real_seconds));
}

}  // namespace mpr
