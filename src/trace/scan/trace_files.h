#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "trace/scan/block_reader.h"

namespace mpr {

/// The traces that a path stands for.
struct TraceFiles {
  struct Entry {
    std::string path;
    std::uint64_t list_line = 0;
  };

  std::vector<Entry> traces;  ///< Each once.
  std::string list;           ///< Empty if no list named them.
  bool is_otf2 = false;       ///< Then the one entry is the anchor file.
  /// The one trace, if it had to be opened to tell it from a list. A pipe could not be opened again.
  std::unique_ptr<BlockReader> opened;
};

/// `path` is a list, a trace, a folder or an OTF2 anchor file; "-" is standard input. Throws Error if it names no
/// trace.
TraceFiles find_trace_files(const std::string& path, Diagnostics& diagnostics);

}  // namespace mpr
