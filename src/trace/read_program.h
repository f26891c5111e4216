#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/diagnostic.h"
#include "settings/settings.h"
#include "trace/program.h"

namespace mpr {

enum class Dialect : std::uint8_t { of_2013, intermediate, current };

struct TraceRequest {
  std::string path;                ///< A list of traces, a trace, a folder of traces, or an OTF2 anchor file.
  std::optional<Rank> rank_count;  ///< -np
  std::optional<Dialect> dialect;
  bool keep_text = false;  ///< For Action::text.
};

Program read_program(const TraceRequest& request, const TraceSettings& settings, Diagnostics& diagnostics);

}  // namespace mpr
