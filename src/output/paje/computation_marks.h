#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "platform/platform.h"

namespace mpr {

/// 2013's line order: when the clock advances, the events are written up to the oldest instant at which a computation
/// that is still running started or changed speed. All those of a host change speed when one of them starts or ends.
class ComputationMarks {
 public:
  void started(HostId host);
  void ended(HostId host);

  /// How far the events were written on coming to the present instant. It is known only now that the computations
  /// which ended with it have been reported.
  std::uint64_t mark() const { return marks_.empty() ? 0 : *marks_.begin(); }
  /// `place` follows the last event of the instant that ends.
  void end_instant(std::uint64_t place);

 private:
  struct Computations {
    int older = 0;
    int of_this_instant = 0;
    std::uint64_t mark = 0;  ///< In marks_ while there are older ones.
  };

  std::unordered_map<HostId, Computations> hosts_;
  std::vector<HostId> changed_;
  std::multiset<std::uint64_t> marks_;
};

}  // namespace mpr
