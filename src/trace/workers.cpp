#include "trace/workers.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

namespace mpr {
namespace {

/// Empty if the system does not tell.
cpu_set_t allowed_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

/// A thread that starts on another core than its parent's. Left to itself, Linux may queue a new thread behind its busy
/// parent for milliseconds, which cost a tenth of the time of reading the benchmark's traces.
class HelperThread {
 public:
  explicit HelperThread(std::function<void()> work) : task_(std::move(work)), result_(task_.get_future()) {
    cpu_set_t others = allowed_;
    CPU_CLR(static_cast<std::size_t>(sched_getcpu()), &others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (CPU_COUNT(&others) > 0) pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    has_started_ = pthread_create(&thread_, &attributes, run, this) == 0;
    pthread_attr_destroy(&attributes);
  }
  HelperThread(const HelperThread&) = delete;
  ~HelperThread() {
    if (has_started_) pthread_join(thread_, nullptr);
  }

  bool has_started() const { return has_started_; }
  /// Waits for the work, and rethrows what it threw.
  void finish() {
    if (has_started_) result_.get();
  }

 private:
  static void* run(void* self) {
    HelperThread& helper = *static_cast<HelperThread*>(self);
    sched_setaffinity(0, sizeof helper.allowed_, &helper.allowed_);  // from here on it may move freely
    helper.task_();
    return nullptr;
  }

  std::packaged_task<void()> task_;
  std::future<void> result_;
  cpu_set_t allowed_ = allowed_cores();
  pthread_t thread_{};
  bool has_started_ = false;
};

}  // namespace

unsigned usable_cores() {
  const cpu_set_t cores = allowed_cores();
  const auto allowed = static_cast<unsigned>(CPU_COUNT(&cores));
  return std::clamp(allowed > 0 ? allowed : std::thread::hardware_concurrency(), 1U, 16U);
}

void run_workers(std::size_t count, const std::function<void(std::size_t worker)>& work) {
  std::deque<HelperThread> helpers;
  for (std::size_t worker = 1; worker < count; ++worker) {
    if (!helpers.emplace_back([&work, worker] { work(worker); }).has_started()) break;
  }
  work(0);
  for (HelperThread& helper : helpers) helper.finish();
}

}  // namespace mpr
