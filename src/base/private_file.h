#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mpr {

/// The absolute path of a module or helper program that comes with mpireplay, in the build tree or wherever it was
/// installed or moved to. Empty if there is none of that name, as when it was built without the library it needs.
std::optional<std::string> private_file(std::string_view name);

}  // namespace mpr
