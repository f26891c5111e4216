#pragma once

#include "trace/findings.h"
#include "trace/program.h"

namespace mpr {

/// Pairs sends with receives without a clock, and finds those that are left over or do not fit. Where a wildcard makes
/// the pairs depend on timing, it compares only their numbers. It holds all the sends at once.
void check_messages(const Program& program, bool checks_sizes, Findings& findings);

}  // namespace mpr
