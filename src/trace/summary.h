#pragma once

#include <string>

#include "trace/program.h"

namespace mpr {

/// A few lines on the dialect, the ranks, the actions by kind, and the bytes and flops that they ask for.
std::string summary_text(const Program& program);

}  // namespace mpr
