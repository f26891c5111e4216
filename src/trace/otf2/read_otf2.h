#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "settings/settings.h"

namespace mpr {

inline bool is_otf2_anchor(std::string_view path) { return path.ends_with(".otf2"); }

/// An OTF2 archive as one trace in the extended format, rank after rank. Throws Error if it is damaged, or if
/// mpireplay was built without the library.
std::string otf2_as_text(const std::string& anchor, const TraceSettings& settings, Diagnostics& diagnostics);

}  // namespace mpr
