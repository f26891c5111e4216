#pragma once

#include <optional>
#include <string>

#include "base/diagnostic.h"
#include "trace/program.h"
#include "trace/write/rank_writer.h"

namespace mpr {

/// The first line that TraceForm::simgrid cannot express, or that SimGrid 3.32 would replay to another result.
std::optional<Diagnostic> simgrid_obstacle(const Program& program);

/// These write today's dialect: SimGrid's plain form if that loses nothing, else the extended form with its header.
/// One file for all ranks; "-" is standard output.
void write_trace(const Program& program, const std::string& path);
/// A list, and the file LIST_files/rank-R.txt for each rank.
void write_traces(const Program& program, const std::string& list_path);

}  // namespace mpr
