#include "scenario/replay_jobs.h"

#include <deque>
#include <optional>

#include "scenario/background.h"
#include "scenario/noise.h"
#include "scenario/work_edit.h"
#include "trace/mix.h"

namespace mpr {
namespace {

/// All that changes the flops of one job in one replay.
class JobEditors {
 public:
  JobEditors(const Variant& variant, std::size_t job, const Program& program) {
    if (job == 0 && !variant.edits.empty()) last_ = &work_.emplace(variant.edits, program);
    if (variant.noise > 0) last_ = &noise_.emplace(variant.noise, mix(variant.seed, job), program.rank_count(), last_);
  }
  JobEditors(const JobEditors&) = delete;
  JobEditors& operator=(const JobEditors&) = delete;

  /// Null if nothing does.
  ActionEditor* editor() { return last_; }

 private:
  std::optional<WorkEditor> work_;
  std::optional<NoiseEditor> noise_;
  ActionEditor* last_ = nullptr;
};

}  // namespace

MachineResult replay_jobs(const Variant& variant, const JobObservers& observers, KeepGoing keep_going,
                          Metering metering, unsigned threads) {
  std::shared_ptr<const Platform> platform = variant.scenario.platform;
  if (variant.background > 0)
    platform = std::make_shared<const Platform>(under_background_traffic(*platform, variant.background, variant.seed));
  std::vector<Scenario> jobs = jobs_of(variant.scenario);
  std::deque<JobEditors> editors;
  std::vector<JobSpec> specs;
  for (Scenario& job : jobs) {
    const std::size_t index = specs.size();
    job.platform = platform;
    specs.push_back({job, index < observers.size() ? observers[index] : std::vector<Observer*>(),
                     editors.emplace_back(variant, index, *job.program).editor()});
  }
  return replay(specs, std::move(keep_going), metering, threads);
}

ReplayResult replay_alone(const Variant& variant, std::size_t job, KeepGoing keep_going) {
  const Scenario scenario = job_of(variant.scenario, job);
  JobEditors editors(variant, job, *scenario.program);
  return replay(scenario, {.editor = editors.editor(), .keep_going = std::move(keep_going)});
}

ReplayResult replay(const Variant& variant, ReplayOptions options) {
  return replay_jobs(variant, {std::move(options.observers)}, std::move(options.keep_going), Metering::off)
      .of_first_job();
}

}  // namespace mpr
