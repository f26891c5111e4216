#pragma once

#include <span>

#include "base/diagnostic.h"
#include "trace/findings.h"
#include "trace/program.h"
#include "trace/scan/scanned_file.h"

namespace mpr {

/// Names and quotes the findings' lines, and hands them on, warnings before errors. `program` is null if there is none
/// yet; it rebuilds the lines of files that cannot be read again.
void report_findings(Findings& findings, std::span<const ScannedFile> files, const Program* program,
                     Diagnostics& diagnostics);

}  // namespace mpr
