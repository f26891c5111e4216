#include "replay/time_parallel.h"

#include <algorithm>
#include <mutex>

#include "replay/legs.h"
#include "replay/simulation.h"
#include "trace/workers.h"

namespace mpr {
namespace {

/// A shorter program is mostly over before a second thread has begun.
constexpr std::uint64_t least_actions = 1 << 13;
/// Of links, and of messages at a time. It keeps each further thread to about 200 MB.
constexpr std::size_t most_records_ahead = 1 << 18;

/// What the threads of one replay have in common.
struct Relay {
  const JobSpec& job;
  const KeepGoing& keep_going;
  std::mutex mutex{};  ///< For all below, and for `keep_going`.
  Legs legs{job.scenario.program->kept_sync_points() + 1};
  Progress progress{};  ///< Summed over all legs.
  bool is_stopped = false;
  std::vector<Seconds> init_times{};  ///< By rank.
};

/// One simulation, from the start of a leg until it meets a leg that is taken.
class Runner {
 public:
  Runner(Relay& relay, std::size_t first_leg) : relay_(relay), first_leg_(first_leg), last_passed_(first_leg) {}

  void run() {
    if (first_leg_ == 0) {
      const std::scoped_lock lock(relay_.mutex);
      claim(0);
    }
    try {
      const auto sync_point = first_leg_ == 0 ? std::nullopt : std::optional(first_leg_ - 1);
      simulation_.emplace(
          std::span(&relay_.job, 1), [this](const Progress& progress) { return report(progress); }, Metering::off,
          Simulation::Start{.sync_point = sync_point});
      while (run_cycle(*simulation_)) continue;
    } catch (const std::exception&) {
      // It may stem from a state that the run never has. If not, a replay on one thread will meet it again.
      const std::scoped_lock lock(relay_.mutex);
      if (own_) relay_.legs.fail(*own_);
    }
  }

 private:
  /// Returns whether to go on.
  bool run_cycle(Simulation& simulation) {
    const Simulation::Halt halt = simulation.run_cycle();
    if (halt == Simulation::Halt::stopped) return false;
    leg_.cycles.push_back(simulation.engine().clock());
    if (halt == Simulation::Halt::ended) {
      leg_.ending = simulation.result(ReplayResult::Outcome::finished);
      const std::scoped_lock lock(relay_.mutex);
      finish(simulation);
      return false;
    }
    const std::uint64_t point = simulation.regenerate();
    const std::size_t next = point / program_.sync_stride() + 1;
    if (point % program_.sync_stride() != 0 || next > program_.kept_sync_points()) return true;
    leg_.next = next;
    const std::scoped_lock lock(relay_.mutex);  // or an idle thread might pick the next leg in between
    finish(simulation);
    return claim(next);
  }

  // These two need the lock.
  bool claim(std::size_t leg) {
    while (last_passed_ < leg) relay_.legs.pass(++last_passed_);
    own_ = relay_.legs.claim(leg) ? std::optional(leg) : std::nullopt;
    return own_.has_value();
  }

  /// What comes before the first claim is only the way into a collective, and is dropped.
  void finish(const Simulation& simulation) {
    const Progress now = simulation.progress();
    leg_.actions = now.actions - at_start_.actions;
    leg_.messages = now.messages - at_start_.messages;
    add_progress(now);
    at_start_ = now;
    for (Rank rank = 0; own_ == 0 && rank < program_.rank_count(); ++rank)
      relay_.init_times.push_back(simulation.first_job().init_time(rank));
    if (own_)
      simulation.engine().widened_repairs() > 0 ? relay_.legs.fail(*own_) : relay_.legs.finish(*own_, std::move(leg_));
    leg_ = {};
  }

  bool report(const Progress& progress) {
    const std::scoped_lock lock(relay_.mutex);
    add_progress(progress);
    if (relay_.keep_going && !relay_.is_stopped) relay_.is_stopped = !relay_.keep_going(relay_.progress);
    const std::size_t records =
        std::max(simulation_->engine().activity_count(), simulation_->first_job().open_messages());
    const bool is_too_large = records > most_records_ahead && !(own_ && relay_.legs.is_head(*own_));
    if (is_too_large && own_) relay_.legs.give_back(*own_);
    return !relay_.is_stopped && !relay_.legs.is_over() && !is_too_large;
  }

  void add_progress(const Progress& now) {
    const Progress before = std::exchange(reported_, now);
    if (!own_) return;
    Progress& all = relay_.progress;
    all = {.now = all.now + (now.now - before.now),
           .actions = std::min(all.actions + now.actions - before.actions, program_.action_count()),
           .messages = all.messages + now.messages - before.messages,
           .wants_tolerance = now.wants_tolerance};
  }

  Relay& relay_;
  const Program& program_ = *relay_.job.scenario.program;
  std::size_t first_leg_;
  std::size_t last_passed_;
  std::optional<Simulation> simulation_;
  std::optional<std::size_t> own_;  ///< The leg that it has claimed.
  Leg leg_;
  Progress at_start_;
  Progress reported_;
};

bool is_fit(const JobSpec& job) {
  const Scenario& scenario = job.scenario;
  return scenario.name.empty() && scenario.start == 0 && scenario.program->action_count() >= least_actions &&
         scenario.platform->links().size() <= most_records_ahead &&
         Regeneration::is_possible(*scenario.program, *scenario.platform, scenario.settings);
}

/// The cycles are added in the order in which one simulation would add them.
MachineResult joined(const std::vector<const Leg*>& chain, const std::vector<Seconds>& init_times) {
  Progress total;
  for (const Leg* leg : chain) {
    for (const Seconds cycle : leg->cycles) total.now += cycle;
    total.actions += leg->actions;
    total.messages += leg->messages;
  }
  MachineResult machine = chain.back()->ending.value();
  for (ReplayResult* result : {&machine.whole, &machine.jobs.front()}) {
    result->progress = total;
    result->finished_at = total.now;
    result->simulated_time = total.now - init_times[static_cast<std::size_t>(result->last_rank)];
  }
  return machine;
}

}  // namespace

std::optional<MachineResult> replay_in_legs(const JobSpec& job, const KeepGoing& keep_going, unsigned threads) {
  if (threads < 2 || !is_fit(job)) return std::nullopt;
  Relay relay{job, keep_going};
  const auto pick = [&] {
    const std::scoped_lock lock(relay.mutex);
    return relay.is_stopped ? std::nullopt : relay.legs.pick();
  };
  run_workers(std::min<std::size_t>(threads, job.scenario.program->kept_sync_points() + 1), [&](std::size_t) {
    while (const std::optional<std::size_t> leg = pick()) Runner(relay, *leg).run();
  });
  if (relay.is_stopped) {
    const ReplayResult stopped{.outcome = ReplayResult::Outcome::stopped, .progress = relay.progress};
    return MachineResult{.jobs = {stopped}, .whole = stopped};
  }
  const std::vector<const Leg*> chain = relay.legs.chain();
  return chain.empty() ? std::nullopt : std::optional(joined(chain, relay.init_times));
}

}  // namespace mpr
