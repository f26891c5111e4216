#pragma once

#include <vector>

#include "trace/compile/trace_set.h"
#include "trace/findings.h"
#include "trace/program.h"

namespace mpr {

/// Packs the actions of all ranks into `parts`, in parallel, and frees their tokens. Returns the communicators whose
/// members may disagree about their collectives.
std::vector<CommId> compile_ranks(const TraceSet& set, unsigned threads, Program::Parts& parts, Findings& findings);

}  // namespace mpr
