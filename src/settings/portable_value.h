#pragma once

#include <string>
#include <string_view>

namespace mpr {

/// The value with the thresholds of a table in plain digits, the only form that SimGrid reads properly.
/// Other settings' values, and what is not well formed, come back unchanged.
std::string portable_value(std::string_view key, std::string_view value);

}  // namespace mpr
