#pragma once

#include <optional>
#include <string>

#include "base/diagnostic.h"
#include "settings/settings.h"
#include "trace/dialect.h"
#include "trace/program.h"

namespace mpr {

struct TraceRequest {
  std::string path;                ///< A list of traces, a trace, a folder of traces, or an OTF2 anchor file.
  std::optional<Rank> rank_count;  ///< -np
  std::optional<Dialect> dialect;
  bool keep_text = false;  ///< For Action::text.
  unsigned threads = 0;    ///< 0: one for each core. The result is the same on any number.
};

/// If `diagnostics` keeps going, this also pairs sends with receives, and a program with errors must not be replayed.
/// Even then it throws Error where there is nothing to go on with.
Program read_program(const TraceRequest& request, const TraceSettings& settings, Diagnostics& diagnostics);

}  // namespace mpr
