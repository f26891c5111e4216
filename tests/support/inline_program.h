#pragma once

#include <string_view>

#include "support/scratch_folder.h"
#include "trace/read_program.h"

namespace mpr {

/// The program of a trace given as text, one action a line. Throws Error on a fault, and ignores warnings.
inline Program inline_program(std::string_view text, const TraceSettings& settings = {}, bool keep_text = true) {
  const ScratchFolder folder;
  Diagnostics diagnostics;
  return read_program({.path = folder.write("trace.txt", text), .keep_text = keep_text}, settings, diagnostics);
}

}  // namespace mpr
