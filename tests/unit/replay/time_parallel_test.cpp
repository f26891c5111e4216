#include "replay/time_parallel.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <map>
#include <random>

#include "replay/simulation.h"
#include "support/inline_platform.h"
#include "support/inline_program.h"

namespace mpr {
namespace {

constexpr int rank_count = 16;
/// Enough for several legs after the messages that come before the first.
constexpr int step_count = 400;

/// `step(rank, number)` gives lines that each end in ';'.
using Steps = std::function<std::string(int rank, int number)>;

Scenario scenario_of(const Steps& step, std::string_view shape = "", const std::vector<Assignment>& assignments = {}) {
  std::string text = "# mpireplay trace 2\n";
  for (int rank = 0; rank < rank_count; ++rank) {
    std::string lines = fmt::format("compute {}e3;init;", rank);
    for (int number = 0; number < step_count; ++number) lines += step(rank, number);
    text += fmt::format("{} ", rank);
    for (const char letter : lines) text += letter == ';' ? fmt::format("\n{} ", rank) : std::string(1, letter);
    text += "finalize\n";
  }
  Diagnostics diagnostics;
  const std::string attributes = fmt::format("speed='1Gf' bw='1GBps' lat='1us' loopback_bw='9GBps' {}", shape);
  Scenario scenario{.platform = std::make_shared<Platform>(inline_cluster(rank_count / 2, attributes)),
                    .program = std::make_shared<Program>(inline_program(text, {}, false)),
                    .settings = make_settings(Profile::current, assignments, diagnostics)};
  for (int rank = 0; rank < rank_count; ++rank) scenario.placement.push_back(static_cast<HostId>(rank / 2));
  return scenario;
}

/// Contended messages of unlike sizes, with computations of whole nanoseconds. Any rounding that differs shows.
std::string exchange(int rank, int number, unsigned seed = 0) {
  std::mt19937 shared(seed * step_count + number);
  std::string lines = fmt::format("compute {};", std::minstd_rand(1 + shared() % 9999 * rank_count + rank)() % 3000);
  for (int tag = 0; tag < 4; ++tag) {
    const auto distance = static_cast<int>(1 + shared() % (rank_count - 1));
    const auto bytes = 100U << shared() % 12;
    lines += fmt::format("irecv {} {} {} 6;", (rank + rank_count - distance) % rank_count, tag, bytes);
    lines += fmt::format("isend {} {} {} 6;", (rank + distance) % rank_count, tag, bytes - rank);
  }
  return lines + "waitall;";
}

std::string exchange_and_reduce(int rank, int number) { return exchange(rank, number) + "allreduce 1 10 0;"; }

ReplayResult replay_on(unsigned threads, const Scenario& scenario, const KeepGoing& keep_going = {}) {
  const JobSpec job{scenario};
  return replay({&job, 1}, keep_going, Metering::off, threads).whole;
}

auto figures_of(const ReplayResult& result) {
  return std::tuple(result.outcome, result.simulated_time, result.finished_at, result.last_rank, result.progress.now,
                    result.progress.actions, result.progress.messages, result.warnings.size());
}

void expect_same_in_legs(const Scenario& scenario) {
  Observer idle;
  const ReplayResult observed = replay(scenario, {.observers = {&idle}});
  ASSERT_EQ(observed.outcome, ReplayResult::Outcome::finished);
  for (const unsigned threads : {2, 7}) {
    const std::optional<MachineResult> joined = replay_in_legs({scenario}, {}, threads);
    ASSERT_TRUE(joined.has_value());
    EXPECT_EQ(figures_of(joined.value_or(MachineResult{}).whole), figures_of(observed)) << threads << " threads";
  }
}

/// By the sync points at which they begin and end.
using Cycles = std::map<std::pair<std::uint64_t, std::uint64_t>, Seconds>;

Cycles cycles_of(const Scenario& scenario, const Simulation::Start& start, std::size_t most) {
  const JobSpec job{scenario};
  Simulation simulation({&job, 1}, {}, Metering::off, start);
  Cycles cycles;
  std::optional<std::uint64_t> begin;
  while (cycles.size() < most && simulation.run_cycle() == Simulation::Halt::at_regeneration_point) {
    const Seconds length = simulation.engine().clock();
    const std::uint64_t end = simulation.regenerate();
    if (begin) cycles[{*begin, end}] = length;
    begin = end;
  }
  return cycles;
}

/// This shows the last bits, which a sum of all cycles rounds away.
void expect_no_cycle_to_depend_on_the_past(const Scenario& scenario) {
  const auto from_the_start = cycles_of(scenario, {}, none<std::size_t>);
  std::size_t compared = 0;
  for (std::size_t point = 0; point < scenario.program->kept_sync_points(); ++point) {
    for (const auto& [points, length] : cycles_of(scenario, {.sync_point = point}, 2)) {
      if (!from_the_start.contains(points)) continue;
      ++compared;
      ASSERT_EQ(length, from_the_start.at(points)) << "from sync point " << points.first;
    }
  }
  EXPECT_GT(compared, 20U);
}

class TimeParallelProperty : public testing::TestWithParam<unsigned> {};

TEST_P(TimeParallelProperty, GivesTheBitsOfAnObservedReplay) {
  const unsigned seed = GetParam();
  const std::array shapes = {"core='2' topology='FAT_TREE' topo_parameters='2;2,4;1,1;1,1'",
                             "core='1' topology='TORUS' topo_parameters='4,2'", "core='2' bb_bw='2GBps' bb_lat='1us'"};
  const std::array<std::vector<Assignment>, 4> settings = {{
      {},
      {{"smpi/async-small-thresh", "4000"}, {"smpi/finalization-barrier", "yes"}},
      {{"smpi/os", "0:4e-7:1e-10"}, {"smpi/ois", "0:3e-7:1e-10"}, {"smpi/or", "0:5e-7:3e-10"}, {"smpi/init", "1e-3"}},
      {{"network/model", "CM02"}, {"network/crosstraffic", "no"}},
  }};
  // The large allreduce is a rendezvous, and the last two synchronise nothing.
  const std::array calls = {"allreduce 1 0 0;",   "barrier;",      "allreduce 9 500 0;barrier;",
                            "allreduce 2e4 0 0;", "bcast 99 3 0;", "alltoall 9 9 0 0;"};
  const auto step = [&](int rank, int number) {
    return exchange(rank, number, seed) + calls.at(std::mt19937(seed + number)() % calls.size());
  };
  const Scenario scenario = scenario_of(step, shapes.at(seed % shapes.size()), settings.at(seed % settings.size()));
  expect_same_in_legs(scenario);
  expect_no_cycle_to_depend_on_the_past(scenario);
}

INSTANTIATE_TEST_SUITE_P(Seeds, TimeParallelProperty, testing::Range(0U, 6U));

TEST(TimeParallel, PassesOverSyncPointsAtWhichAMessageIsUnderWay) {
  expect_same_in_legs(scenario_of([](int rank, int number) {
    const bool overlaps = number % 50 != 0 && rank < 2;
    const std::string post = rank == 0 ? "isend 1 9 1e6 6;" : "irecv 0 9 1e6 6;";
    return exchange(rank, number) + (overlaps ? post : "") + "barrier;waitall;";
  }));
}

TEST(TimeParallel, PassesOverSyncPointsAtWhichASendIsUnmatched) {
  expect_same_in_legs(scenario_of([](int rank, int number) {
    const bool sends = rank == 3 && number == 5;
    const bool receives = rank == 4 && number == step_count - 9;
    return exchange_and_reduce(rank, number) + (sends ? "send 4 9 6e4 6;" : "") + (receives ? "recv 3 9 6e4 6;" : "");
  }));
}

TEST(TimeParallel, WarnsOfAMessageThatIsNeverReceived) {
  const Scenario scenario = scenario_of([](int rank, int number) {
    return exchange_and_reduce(rank, number) + (rank == 3 && number == step_count - 9 ? "send 4 9 10 6;" : "");
  });
  expect_same_in_legs(scenario);
  EXPECT_EQ(replay_on(2, scenario).warnings.size(), 1U);
}

TEST(TimeParallel, ExplainsALateDeadlockAsOneThreadDoes) {
  const Scenario scenario = scenario_of([](int rank, int number) {
    const std::string both_wait = fmt::format("recv {0} 9 1 6;send {0} 9 1 6;", rank ^ 1);
    return exchange_and_reduce(rank, number) + (number == step_count - 9 ? both_wait : "");
  });
  const ReplayResult alone = replay_on(1, scenario);
  const ReplayResult result = replay_on(3, scenario);
  ASSERT_EQ(alone.outcome, ReplayResult::Outcome::failed);
  EXPECT_EQ(figures_of(result), figures_of(alone));
  EXPECT_EQ(result.failure.value_or(Diagnostic{}).message, alone.failure.value_or(Diagnostic{}).message);
}

TEST(TimeParallel, StopsWhenToldTo) {
  const Scenario scenario = scenario_of(exchange_and_reduce);
  std::vector<std::uint64_t> actions;
  const ReplayResult result = replay_on(3, scenario, [&](const Progress& progress) {
    actions.push_back(progress.actions);
    return actions.size() < 5;
  });
  EXPECT_EQ(result.outcome, ReplayResult::Outcome::stopped);
  EXPECT_EQ(actions.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(actions));
  EXPECT_LT(result.progress.actions, scenario.program->action_count());
}

TEST(TimeParallel, LeavesModelsWithAMemoryToOneThread) {
  Scenario scenario = scenario_of(exchange_and_reduce);
  for (const Assignment& setting : std::initializer_list<Assignment>{{"mpi/protocol", "connections"},
                                                                     {"network/model", "IB"},
                                                                     {"network/tolerance", "0.01"},
                                                                     {"smpi/coll-selector", "mpich"},
                                                                     {"smpi/bcast", "flattree"}}) {
    Diagnostics diagnostics;
    scenario.settings = make_settings(Profile::current, {setting}, diagnostics);
    EXPECT_FALSE(replay_in_legs({scenario}, {}, 2).has_value()) << setting.key;
  }
}

}  // namespace
}  // namespace mpr
