#include "cli/phase_stats.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <utility>

namespace mpr {

double PhaseStats::end_phase(std::string_view name) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  const double cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime);
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> wall = now - std::exchange(last_end_, now);
  phases_.push_back(
      {name, wall.count(), cpu - std::exchange(cpu_seconds_, cpu), static_cast<double>(usage.ru_maxrss) / 1024});
  return wall.count();
}

std::string PhaseStats::table() const {
  const auto row = [](const Phase& phase) {
    return fmt::format("{:10}{:10.3f}{:10.3f}{:10.1f}\n", phase.name, phase.wall_seconds, phase.cpu_seconds,
                       phase.peak_mib);
  };
  std::string text = fmt::format("{:10}{:>10}{:>10}{:>10}\n", "phase", "wall s", "CPU s", "peak MiB");
  Phase total{"total"};
  for (const Phase& phase : phases_) {
    text += row(phase);
    total = {total.name, total.wall_seconds + phase.wall_seconds, total.cpu_seconds + phase.cpu_seconds,
             phase.peak_mib};
  }
  return text + row(total);
}

}  // namespace mpr
