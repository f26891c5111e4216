#pragma once

#include <string>

#include "study/explain.h"

namespace mpr {

/// A page whose size has a bound, whatever the run's. The explanation must have a timeline.
/// `subject` names the run in the title.
std::string report_html(const Explanation& explanation, const std::string& subject);

}  // namespace mpr
