#include "replay/simulation.h"

#include <fmt/core.h>

#include <algorithm>

#include "replay/time_parallel.h"

namespace mpr {
namespace {

constexpr std::uint32_t turns_between_progress = 4096;
/// Some milliseconds of the solver's. In dense traffic so many turns can take a minute.
constexpr std::uint64_t effort_between_progress = 1 << 22;

bool is_metered(std::span<const JobSpec> jobs, Metering metering, Plugin plugin) {
  return metering != Metering::off && std::ranges::count(jobs.front().scenario.settings.plugins, plugin) > 0;
}

bool is_followed(const JobSpec& job) { return !job.observers.empty() || job.editor != nullptr; }

/// Whether nothing but the result is wanted, so that parts of the replay may be done twice or out of order.
bool is_plain(std::span<const JobSpec> jobs, Metering metering) {
  return !is_metered(jobs, metering, Plugin::host_energy) && !is_metered(jobs, metering, Plugin::link_energy) &&
         std::ranges::none_of(jobs, is_followed);
}

bool starts_late(const JobSpec& job) { return job.scenario.start > 0; }

}  // namespace

ReplayResult replay(const Scenario& scenario, const ReplayOptions& options) {
  const JobSpec job{scenario, options.observers, options.editor};
  return replay({&job, 1}, options.keep_going, Metering::off).of_first_job();
}

MachineResult replay(std::span<const JobSpec> jobs, KeepGoing keep_going, Metering metering, unsigned threads) {
  if (jobs.size() == 1 && is_plain(jobs, metering)) {
    if (auto result = replay_in_legs(jobs.front(), keep_going, threads)) return *std::move(result);
  }
  {
    Simulation first(jobs, keep_going, metering, {});
    MachineResult result = first.run();
    if (result.whole.outcome != ReplayResult::Outcome::failed || !first.has_open_table()) return result;
  }
  return Simulation(jobs, std::move(keep_going), metering, {.is_last_attempt = true}).run();
}

Simulation::Simulation(std::span<const JobSpec> jobs, KeepGoing keep_going, Metering metering, const Start& start)
    : specs_(jobs),
      engine_(*jobs.front().scenario.platform, jobs.front().scenario.settings.network,
              jobs.front().scenario.settings.precision),
      host_meter_(is_metered(jobs, metering, Plugin::host_energy) ? std::make_unique<HostMeter>(jobs) : nullptr),
      link_meter_(is_metered(jobs, metering, Plugin::link_energy) ? std::make_unique<LinkMeter>(jobs) : nullptr),
      observers_(observers_of(0), engine_),
      keep_going_(std::move(keep_going)),
      token_owners_(jobs.size() + (std::ranges::any_of(jobs, starts_late) ? 1 : 0)),
      tokens_(static_cast<std::uint32_t>(token_owners_ - 1), token_owners_),
      turns_until_progress_(turns_between_progress),
      effort_at_progress_(effort_between_progress) {
  const bool can_be_done_again = !start.is_last_attempt && is_plain(jobs, metering);
  for (std::uint32_t job = 0; job < jobs.size(); ++job) {
    const Scenario& scenario = jobs[job].scenario;
    check_room(job, scenario.placement.size());
    const JobContext context{
        *scenario.program,          *scenario.platform, scenario.settings, scenario.placement, engine_,
        Tokens(job, token_owners_), rank_counts_,       can_be_done_again, token_owners_ == 1, start.sync_point};
    jobs_.push_back(std::make_unique<Job>(context, observers_of(job), jobs[job].editor));
    if (starts_late(jobs[job])) {
      engine_.sleep(scenario.start, tokens_.of(job));
    } else {
      active_jobs_.push_back(job);
    }
  }
  prefetches_ = rank_counts_.running >= Prefetcher::least_ranks;
  has_extras_ = prefetches_ || observers_.any();
  if (prefetches_) engine_.network().announce_arrivals([this](std::span<std::uint32_t> tokens) { expect(tokens); });
  dedicate_cores(jobs);
}

std::vector<Observer*> Simulation::observers_of(std::size_t job) {
  std::vector<Observer*> all = specs_[job].observers;
  if (host_meter_) all.push_back(host_meter_->observer_of(job));
  if (link_meter_) all.push_back(link_meter_->observer_of(job));
  return all;
}

/// Throws Error unless a token has room for that many strands or messages of one job.
void Simulation::check_room(std::size_t job, std::size_t id_count) const {
  const auto most = tokens_.id_in<std::uint32_t>(none<std::uint32_t>);
  if (id_count <= most) return;
  throw Error(
      naming(job, {.message = fmt::format("among {} jobs, one may have {} ranks and as many messages at a time, "
                                          "but this needs more",
                                          specs_.size(), most),
                   .remedy = "replay fewer jobs together: half as many leave each twice the room"}));
}

Diagnostic Simulation::naming(std::size_t job, Diagnostic diagnostic) const {
  const std::string& name = specs_[job].scenario.name;
  if (!name.empty()) diagnostic.message = fmt::format("job '{}': {}", name, diagnostic.message);
  return diagnostic;
}

/// Does `step`, and names the job in a failure.
template <class Step>
auto Simulation::blaming(std::size_t job, Step step) const {
  try {
    return step();
  } catch (const ReplayFailure& failure) {
    throw ReplayFailure(naming(job, failure.diagnostic()));
  }
}

/// A rank computes one thing at a time, unless a collective does so in its background.
void Simulation::dedicate_cores(std::span<const JobSpec> jobs) {
  const auto has_background = [](const JobSpec& job) { return job.scenario.program->has(ActionKind::icollective); };
  if (observers_.wants_usage() || std::ranges::any_of(jobs, has_background)) return;
  std::vector<int> ranks_on(jobs.front().scenario.platform->hosts().size());
  for (const JobSpec& job : jobs) {
    for (const HostId host : job.scenario.placement) engine_.processors().limit_load(host, ++ranks_on[index_of(host)]);
  }
}

MachineResult Simulation::run() {
  using enum ReplayResult::Outcome;
  ReplayResult::Outcome outcome = failed;
  std::optional<Diagnostic> failure;
  try {
    Halt halt = run_cycle();
    for (; halt == Halt::at_regeneration_point; halt = run_cycle()) regenerate();
    outcome = halt == Halt::ended ? finished : stopped;
  } catch (const ReplayFailure& error) {
    failure = error.diagnostic();
  }
  observers_.report_bottlenecks();
  MachineResult machine = result(outcome, failure);
  if (outcome != finished || !(host_meter_ || link_meter_)) return machine;
  Energy& energy = machine.energy.emplace();
  if (host_meter_) host_meter_->read(engine_.now(), energy);
  if (link_meter_) link_meter_->read(engine_.now(), energy);
  return machine;
}

bool Simulation::has_open_table() const { return std::ranges::any_of(jobs_, &Job::has_open_table); }

MachineResult Simulation::result(ReplayResult::Outcome outcome, const std::optional<Diagnostic>& failure) {
  MachineResult machine;
  std::vector<Diagnostic> warnings;
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    ReplayResult& result = machine.jobs.emplace_back(jobs_[job]->result());
    result.outcome = outcome;
    result.failure = failure;
    for (const Diagnostic& warning : result.warnings) warnings.push_back(naming(job, warning));
    if (result.finished_at > machine.jobs[machine.last_job].finished_at) machine.last_job = job;
  }
  if (engine_.widened_repairs() > 0) {
    warnings.push_back({.message = "the solver did not converge at its usual margin for rounding, so "
                                   "the last digits of the times may be off",
                        .remedy = "this is a fault of mpireplay: please report it, with the input",
                        .severity = Severity::notice});
  }
  machine.whole = machine.jobs[machine.last_job];
  machine.whole.progress = progress();
  machine.whole.warnings = std::move(warnings);
  if (!specs_.front().scenario.name.empty()) machine.whole.simulated_time = machine.whole.finished_at;
  return machine;
}

Simulation::Halt Simulation::run_cycle() {
  for (Seconds next = 0;;) {
    engine_.advance(next, *this);
    if (!take_turns()) return Halt::stopped;
    next = has_extras_ ? settle_with_extras() : engine_.settle();
    const bool goes_on = rank_counts_.running > 0 && engine_.activity_count() != rank_counts_.polling;
    if (!goes_on || next == unbounded) [[unlikely]] {
      if (jobs_.front()->regeneration().is_due()) return Halt::at_regeneration_point;
      if (has_ended(next)) return Halt::ended;
    }
  }
}

std::uint64_t Simulation::regenerate() {
  engine_.restart_clock();
  return jobs_.front()->regeneration().resume();
}

/// Throws ReplayFailure if the replay has not, and never will.
[[gnu::noinline]] bool Simulation::has_ended(Seconds next) {
  if (rank_counts_.running == 0) return true;
  if (engine_.activity_count() == rank_counts_.polling) check_for_deadlock();
  if (next < unbounded) return false;
  throw ReplayFailure({.message = fmt::format("what is under way at {:.6f} s would never end", engine_.now()),
                       .remedy = "look for a huge amount in the trace, or a tiny speed or bandwidth"});
}

[[gnu::noinline]] Seconds Simulation::settle_with_extras() {
  const Seconds next = engine_.settle();
  if (prefetches_) prefetch(engine_.coming_wakes(next), &Prefetcher::fetch_for_wakes);
  if (observers_.wants_usage()) {
    if (link_meter_) link_meter_->note_shares(engine_.network());
    observers_.report_usage();
  }
  return next;
}

/// Runs all strands until none is ready. An instant counts as a turn too, since it may wake nobody.
[[gnu::always_inline]] inline bool Simulation::take_turns() {
  if (tokens_.has_one_job()) {
    if (!take_turns_of(0)) return false;
  } else {
    if (!std::ranges::all_of(active_jobs_, [this](std::uint32_t job) { return take_turns_of(job); })) return false;
    // A token that has overflowed does no harm until the engine hands it back.
    for (const std::uint32_t job : active_jobs_) check_room(job, jobs_[job]->id_extent());
    active_jobs_.clear();
  }
  const bool has_laboured = engine_.network().shares().crowded_effort() > effort_at_progress_;
  return (--turns_until_progress_ > 0 && !has_laboured) || ask_to_go_on();
}

[[gnu::always_inline]] inline bool Simulation::take_turns_of(std::uint32_t job) {
  Job& own = *jobs_[job];
  while (own.is_ready()) {
    turns_until_progress_ = blaming(job, [&] { return own.take_turns(turns_until_progress_); });
    if (turns_until_progress_ == 0 && !ask_to_go_on()) return false;
  }
  return true;
}

bool Simulation::ask_to_go_on() {
  turns_until_progress_ = turns_between_progress;
  effort_at_progress_ = engine_.network().shares().crowded_effort() + effort_between_progress;
  if (!keep_going_) return true;
  Progress all = progress();
  all.wants_tolerance = engine_.network().shares().wants_tolerance();
  return keep_going_(all);
}

Progress Simulation::progress() const {
  Progress all{.now = engine_.now()};
  for (const auto& job : jobs_) {
    all.actions += job->progress().actions;
    all.messages += job->progress().messages;
  }
  return all;
}

/// For when nothing is under way but the delays of ranks that poll.
void Simulation::check_for_deadlock() {
  if (std::ranges::any_of(jobs_, &Job::has_probe_that_can_succeed)) return;
  if (std::ranges::count_if(jobs_, &Job::stop_lingering) > 0) return;
  const auto stuck = std::ranges::find(jobs_, false, &Job::has_ended);
  throw ReplayFailure(naming(stuck - jobs_.begin(), (*stuck)->describe_deadlock()));
}

inline void Simulation::clock_advanced() {
  if (has_extras_) observers_.report_clock();
}

inline Job& Simulation::activate_job_of(std::uint32_t token) {
  return *jobs_[active_jobs_.emplace_back(tokens_.job_in(token))];
}

inline void Simulation::wake(std::uint32_t token) {
  if (tokens_.has_one_job()) return jobs_.front()->wake(StrandId{token});
  if (tokens_.job_in(token) < jobs_.size()) return activate_job_of(token).wake(tokens_.id_in<StrandId>(token));
  active_jobs_.push_back(tokens_.id_in<std::uint32_t>(token));  // its strands have been ready all along
}

inline void Simulation::deliver(std::uint32_t token) {
  (tokens_.has_one_job() ? *jobs_.front() : activate_job_of(token)).deliver(tokens_.id_in<std::uint32_t>(token));
}

inline void Simulation::expect(std::span<std::uint32_t> tokens) {
  if (prefetches_) prefetch(tokens, &Prefetcher::fetch_for_arrivals);
}

void Simulation::fail(const Timeline& host_state) {
  for (std::size_t job = 0; job < jobs_.size(); ++job) blaming(job, [&] { jobs_[job]->check_host(host_state); });
}

void Simulation::prefetch(std::span<std::uint32_t> tokens, void (Prefetcher::*fetch)(std::span<const std::uint32_t>)) {
  while (!tokens.empty()) {
    const std::uint32_t job = tokens_.job_in(tokens.front());
    const auto others =
        std::ranges::partition(tokens, [&](std::uint32_t token) { return tokens_.job_in(token) == job; });
    if (job < jobs_.size()) (jobs_[job]->prefetcher().*fetch)({tokens.begin(), others.begin()});
    tokens = others;
  }
}

}  // namespace mpr
