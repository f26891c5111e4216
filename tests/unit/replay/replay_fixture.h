#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>

#include "replay/replay.h"
#include "support/inline_platform.h"
#include "support/scratch_folder.h"
#include "trace/read_program.h"

namespace mpr {

/// Replays inline traces with round figures: 1 flop/s, and 1 s plus 1 s for each 100,000 bytes from host to host.
class ReplayTest : public testing::Test, private Observer {
 protected:
  static constexpr std::string_view round_figures = "speed='1f' bw='100kBps' lat='0.5s'";

  ReplayTest() {
    settings.network.weight_s = 0;
    settings.network.crosstraffic = false;
    settings.network.envelope = 0;
  }

  /// `trace` has '/' for line ends. Rank r runs on host r, modulo their number.
  ReplayResult run(std::string trace) {
    std::ranges::replace(trace, '/', '\n');
    Diagnostics diagnostics;
    Scenario scenario{.platform = std::make_shared<Platform>(platform), .settings = settings};
    scenario.program = std::make_shared<Program>(
        read_program({.path = folder.write("t.txt", trace + "\n")}, settings.trace, diagnostics));
    for (Rank rank = 0; rank < scenario.program->rank_count(); ++rank) {
      scenario.placement.push_back(static_cast<HostId>(rank % std::ssize(platform.hosts())));
    }
    line_ends.clear();
    line_order.clear();
    ReplayResult result = replay(scenario, {.observers = {this}});
    const ReplayResult unobserved = replay(scenario);  // which takes short cuts
    EXPECT_EQ(unobserved.outcome, result.outcome);
    EXPECT_EQ(unobserved.progress.now, result.progress.now);
    EXPECT_EQ(unobserved.last_rank, result.last_rank);
    return result;
  }

  Seconds time_of(const std::string& trace) {
    const ReplayResult result = run(trace);
    EXPECT_EQ(result.failure ? to_text(*result.failure) : "", "");
    return result.simulated_time;
  }

  /// With the scratch folder left out of its file names.
  std::string text_of(const Diagnostic& diagnostic) const {
    std::string text = to_text(diagnostic);
    for (std::size_t at = 0; (at = text.find(folder.path())) != std::string::npos;)
      text.erase(at, folder.path().size());
    return text;
  }

  std::string failure_of(const std::string& trace) {
    const ReplayResult result = run(trace);
    return result.failure ? text_of(*result.failure) : "no failure";
  }

  ScratchFolder folder;
  Settings settings;
  Platform platform = inline_cluster(8, round_figures);
  std::map<std::uint32_t, Seconds> line_ends;
  std::vector<std::uint32_t> line_order;

 private:
  void action_ended(Seconds now, Rank /*rank*/, const Action& action, Seconds /*started*/) override {
    line_ends[action.line] = now;
    line_order.push_back(action.line);
  }
};

}  // namespace mpr
