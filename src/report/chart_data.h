#pragma once

#include <string>

#include "analysis/analysis.h"

namespace mpr {

/// The JSON from which the page's scripts draw the timeline, the ranks' bars and the matrix. It is no public format.
std::string chart_data(const Analysis& analysis);

}  // namespace mpr
