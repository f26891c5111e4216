#pragma once

#include <vector>

#include "trace/compile/interpreter.h"

namespace mpr {

/// For each post of a rank, in order: whether a later wait names it. Such a request was not among those of a
/// `waitall n` or a `waitany` in between, since SimGrid's tracer writes no wait for a request that has completed.
std::vector<bool> find_claims(Interpreter& interpreter, const RankLines& lines);

}  // namespace mpr
