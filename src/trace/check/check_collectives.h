#pragma once

#include "trace/findings.h"
#include "trace/program.h"

namespace mpr {

/// Compares the members' collectives on one communicator, call by call. Returns whether it found a fault.
bool check_collectives(const Program& program, CommId comm, bool checks_sizes, Findings& findings);

}  // namespace mpr
