#pragma once

#include <cstdio>
#include <string>

#include "base/diagnostic.h"

namespace mpr::otf2 {

/// Writes an archive as a trace in the extended format, or nothing if it throws Error.
void translate(const std::string& anchor, double flops_per_second, std::FILE* output, Diagnostics& diagnostics);

}  // namespace mpr::otf2
