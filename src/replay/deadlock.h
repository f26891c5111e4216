#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "mpi/message.h"
#include "trace/program.h"

namespace mpr {

/// A replay in which nothing more can happen, though some ranks have not ended.
struct Standstill {
  struct StoppedRank {
    std::uint32_t line = 0;  ///< The last that it began.
    bool ended = false;
    std::optional<OpenPost> waits_for;  ///< One of its posts that has no match.
  };

  Seconds now = 0;
  std::vector<OpenPost> unmatched;
  std::vector<StoppedRank> ranks;
};

/// Shows who waits for whom, up to a cycle or a rank that has ended, and the post that came nearest to matching.
/// Its length does not grow with the number of ranks.
Diagnostic describe_deadlock(const Program& program, const Standstill& standstill);

/// The warning for the sends among `unmatched`, if there are any.
std::optional<Diagnostic> describe_unreceived(const Program& program, const std::vector<OpenPost>& unmatched);

}  // namespace mpr
