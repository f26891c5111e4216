#include "output/paje/computation_marks.h"

#include <utility>

namespace mpr {

void ComputationMarks::started(HostId host) {
  ++hosts_[host].of_this_instant;
  changed_.push_back(host);
}

void ComputationMarks::ended(HostId host) {
  Computations& running = hosts_[host];
  if (running.older == 0) {
    --running.of_this_instant;
  } else if (--running.older == 0) {
    marks_.erase(marks_.find(running.mark));
  }
  changed_.push_back(host);
}

void ComputationMarks::end_instant(std::uint64_t place) {
  for (const HostId host : changed_) {
    Computations& running = hosts_[host];
    if (running.older > 0) marks_.erase(marks_.find(running.mark));
    running.older += std::exchange(running.of_this_instant, 0);
    running.mark = place;
    if (running.older > 0) marks_.insert(marks_.end(), place);
  }
  changed_.clear();
}

}  // namespace mpr
