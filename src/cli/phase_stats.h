#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace mpr {

/// The time and memory of each phase of a run, for --stats.
class PhaseStats {
 public:
  /// Ends the phase that began with the previous call, and returns its wall-clock seconds.
  double end_phase(std::string_view name);
  std::string table() const;

 private:
  struct Phase {
    std::string_view name;
    double wall_seconds = 0;
    double cpu_seconds = 0;
    double peak_mib = 0;  ///< Of the process, up to the phase's end.
  };

  std::vector<Phase> phases_;
  std::chrono::steady_clock::time_point last_end_ = std::chrono::steady_clock::now();
  double cpu_seconds_ = 0;
};

}  // namespace mpr
