#pragma once

#include <otf2/otf2.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.h"

namespace mpr::otf2 {

/// One member's part in a collective, as the archive gives it.
struct CollectiveCall {
  OTF2_CollectiveOp operation = OTF2_COLLECTIVE_OP_BARRIER;
  Rank root = 0;  ///< Within the communicator.
  Bytes sent = 0;
  Bytes received = 0;
  bool blocking = true;
  std::size_t gap = 0;  ///< Of the draft. It holds the line's options already, and lacks the keyword and the sizes.
};

/// One rank's trace while it is being written.
struct Draft {
  /// The place of a line that is known only later: a request's, on completion; a collective's, from all members.
  struct Gap {
    std::size_t offset = 0;  ///< In `text`.
    std::string line;        ///< Without the rank. Left empty, it makes no line.
  };

  std::string text;
  std::vector<Gap> gaps;
  std::map<OTF2_CommRef, std::vector<CollectiveCall>> collectives;
  std::set<OTF2_CommRef> comms;                                  ///< Those that it uses.
  std::map<std::string, std::uint64_t, std::less<>> unmodelled;  ///< How often, by call.
};

/// How often the archive, over all ranks, left something to be guessed.
struct Doubts {
  std::uint64_t failed_tests = 0;
  std::uint64_t misnested_regions = 0;
  std::uint64_t events_outside_calls = 0;
  std::uint64_t measurement_pauses = 0;
  std::uint64_t estimated_splits = 0;
  std::uint64_t maybe_in_place = 0;
};

inline std::string comm_name(OTF2_CommRef comm) { return "comm" + std::to_string(comm); }

}  // namespace mpr::otf2
