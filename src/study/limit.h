#pragma once

#include <vector>

#include "study/explain.h"

namespace mpr {

/// Judges by the trials so far, which include the ideal network and the balanced load.
Limit find_limit(const Explanation& explanation);

/// The one or two trials that say most about the explanation's limit. Their times are still to be found.
std::vector<Trial> follow_up_trials(const Explanation& explanation);

}  // namespace mpr
