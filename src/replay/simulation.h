#pragma once

#include <memory>
#include <span>
#include <vector>

#include "replay/host_meter.h"
#include "replay/job.h"
#include "replay/link_meter.h"
#include "replay/machine_observers.h"

namespace mpr {

/// Jobs on one machine. Their ready strands take turns; when none is ready, the engine moves the clock to its next
/// event, which makes some ready again.
class Simulation {
 public:
  struct Start {
    bool is_last_attempt = false;
    std::optional<std::size_t> sync_point;  ///< See JobContext.
  };
  enum class Halt : std::uint8_t { ended, stopped, at_regeneration_point };

  /// The first job's platform and network settings serve for all.
  Simulation(std::span<const JobSpec> jobs, KeepGoing keep_going, Metering metering, const Start& start);
  MachineResult run();
  /// If so after a failure, only a last attempt can say what went wrong. See BlockTables.
  bool has_open_table() const;

  // The parts of `run`, for a replay in legs.
  /// Throws ReplayFailure.
  Halt run_cycle();
  /// For a halt at a regeneration point: restarts the clock. Returns how many sync points lie before that one.
  std::uint64_t regenerate();
  MachineResult result(ReplayResult::Outcome outcome, const std::optional<Diagnostic>& failure = {});
  const Engine& engine() const { return engine_; }
  const Job& first_job() const { return *jobs_.front(); }
  Progress progress() const;

  // What the engine reports.
  void clock_advanced();
  void wake(std::uint32_t token);
  void deliver(std::uint32_t token);
  void expect(std::span<std::uint32_t> tokens);
  void fail(const Timeline& host_state);

 private:
  std::vector<Observer*> observers_of(std::size_t job);
  void check_room(std::size_t job, std::size_t id_count) const;
  template <class Step>
  auto blaming(std::size_t job, Step step) const;
  Diagnostic naming(std::size_t job, Diagnostic diagnostic) const;
  void dedicate_cores(std::span<const JobSpec> jobs);
  bool take_turns();
  bool take_turns_of(std::uint32_t job);
  Seconds settle_with_extras();
  bool ask_to_go_on();
  void check_for_deadlock();
  bool has_ended(Seconds next);
  Job& activate_job_of(std::uint32_t token);
  void prefetch(std::span<std::uint32_t> tokens, void (Prefetcher::*fetch)(std::span<const std::uint32_t>));

  std::span<const JobSpec> specs_;
  Engine engine_;
  std::unique_ptr<HostMeter> host_meter_;
  std::unique_ptr<LinkMeter> link_meter_;
  MachineObservers observers_;
  KeepGoing keep_going_;
  /// The jobs, and if some start late, one more: its token for a job is the timer of that job's start.
  std::size_t token_owners_;
  Tokens tokens_;
  RankCounts rank_counts_;
  std::vector<std::unique_ptr<Job>> jobs_;
  std::vector<std::uint32_t> active_jobs_;  ///< Among several, the jobs that may have ready strands.
  bool prefetches_ = false;
  bool has_extras_ = false;  ///< Whether each instant needs anything for observers or for prefetching.
  std::uint32_t turns_until_progress_;
  std::uint64_t effort_at_progress_;  ///< Of the solver, at which to report next.
};

}  // namespace mpr
