#pragma once

#include <string>
#include <vector>

#include "output/log/log.h"
#include "replay/observer.h"
#include "replay/scenario.h"

namespace mpr {

/// Whether the log shows each action, for which the program must be read with its text.
bool logs_actions(const LogSpec& spec);
/// Whether those lines go to standard error or output, where a progress line would be in their way.
bool streams_actions(const LogSpec& spec);

/// Logs each action as it ends. Not worth observing with unless `logs_actions`.
class ActionLog : public Observer {
 public:
  ActionLog(Log& log, const Scenario& scenario);

  void action_ended(Seconds now, Rank rank, const Action& action, Seconds started) override;

 private:
  LogChannel channel_;
  std::vector<Speaker> speakers_;
  std::string message_;
};

/// The "Simulation time" line. It is held back until the caller knows that the run has succeeded as a whole.
class TotalLog : public Observer {
 public:
  TotalLog(Log& log, const Scenario& scenario);

  void total_time(Seconds now, Rank last, Seconds total) override;

  /// `end` is the final clock, and `real_seconds` what the replay took: smpi/display-timing shows them.
  void write(Seconds end, double real_seconds);

 private:
  const Scenario& scenario_;
  LogChannel total_channel_;
  LogChannel timing_channel_;
  Speaker last_;
  Seconds now_ = 0;
  Seconds total_ = 0;
};

}  // namespace mpr
