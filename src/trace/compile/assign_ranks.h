#pragma once

#include <optional>
#include <span>
#include <vector>

#include "trace/findings.h"
#include "trace/scan/scanned_file.h"

namespace mpr {

struct RankRules {
  std::optional<Rank> wanted_count;  ///< -np
  bool files_are_listed = false;     ///< Then SimGrid would give file i to rank i, which settles doubts.
  bool surplus_is_normal = false;
};

/// Each rank's lines; null for a rank that has none. Throws Error if the files do not make a set of ranks.
std::vector<RankLines*> assign_ranks(std::span<ScannedFile> files, const RankRules& rules, Findings& findings,
                                     Diagnostics& diagnostics);

}  // namespace mpr
