#pragma once

#include <string>
#include <vector>

#include "recorder/rank_trace.h"

namespace mpr::recorder {

/// Keeps the regions of the trace nested, whatever order the program leaves them in.
class Regions {
 public:
  explicit Regions(RankTrace& trace) : trace_(trace) {}

  void enter(const std::string& name);
  /// Regions that were entered later are left with it, and entered again. Throws Unmodelled if it is not open.
  void leave(const std::string& name);

  /// Whether the last plain MPI_Pcontrol was of level 0, which makes the next of level 1 a request to resume.
  bool is_paused = false;

 private:
  RankTrace& trace_;
  std::vector<std::string> open_;
};

}  // namespace mpr::recorder
