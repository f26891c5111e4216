#pragma once

#include <vector>

#include "base/diagnostic.h"

namespace mpr {

/// Sets the text of each line by reading its file again, once for all its lines. Leaves it as it is where the file is a
/// pipe, or has gone.
void quote_lines(std::vector<SourceLine*> lines);

}  // namespace mpr
