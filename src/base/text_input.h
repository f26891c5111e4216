#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace mpr {

/// A whole small file or pipe as UTF-8: decompressed, decoded from UTF-16, without byte-order mark, and with every
/// line end as '\n'. `what` names its role in errors ("hostfile"), and `named_at` is the line that asked for it.
/// Throws Error if it cannot be read, is not text, or is longer than `max_bytes`.
std::string read_text(const std::string& path, std::string_view what, std::size_t max_bytes,
                      const SourceLine& named_at = {});

}  // namespace mpr
