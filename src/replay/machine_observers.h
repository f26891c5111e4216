#pragma once

#include <vector>

#include "engine/engine.h"
#include "mpi/observer.h"

namespace mpr {

/// Tells observers what is common to all jobs: the clock, and the use of links and hosts.
class MachineObservers {
 public:
  MachineObservers(std::vector<Observer*> observers, Engine& engine);

  bool any() const { return !observers_.empty(); }
  bool wants_usage() const { return wants_usage_; }

  void report_clock() {
    for (Observer* observer : observers_) observer->clock_advanced(engine_.now());
  }
  /// Tells of the links and hosts whose load has changed. Shares must be settled.
  void report_usage();
  void report_bottlenecks();

 private:
  std::vector<Observer*> observers_;
  Engine& engine_;
  bool wants_usage_ = false;
};

}  // namespace mpr
