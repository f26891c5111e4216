#include "base/private_file.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace mpr {
namespace {

/// The file that holds this code: our shared library, or else the program.
std::filesystem::path own_binary() {
  Dl_info info;
  link_map* map = nullptr;
  const bool found =
      dladdr1(reinterpret_cast<void*>(&own_binary), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP) != 0;
  return found && *map->l_name != '\0' ? map->l_name : "/proc/self/exe";
}

}  // namespace

std::optional<std::string> private_file(std::string_view name) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::canonical(own_binary(), error).parent_path();
  if (error) return std::nullopt;
  // The program stands at the top of a build tree, and one folder below an installation's prefix.
  for (const std::filesystem::path& prefix : {folder, folder.parent_path()}) {
    std::filesystem::path file = prefix / "lib/mpireplay" / name;
    if (std::filesystem::exists(file, error)) return file;
  }
  return std::nullopt;
}

}  // namespace mpr
