#pragma once

#include <span>

#include "base/diagnostic.h"
#include "trace/otf2/helper/archive.h"
#include "trace/otf2/helper/draft.h"

namespace mpr::otf2 {

/// Says once each way in which the replay may differ from the recorded run. The drafts' `unmodelled` lines speak for
/// themselves when the trace is read.
void report_doubts(const Archive& archive, std::span<const Draft> drafts, const Doubts& doubts,
                   Diagnostics& diagnostics);

}  // namespace mpr::otf2
