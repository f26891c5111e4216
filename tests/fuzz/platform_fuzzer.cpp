// Any text is refused with an Error, or is a platform that can be routed, scaled, named and converted.

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "base/words.h"
#include "platform/hostfile.h"
#include "platform/platform_file.h"
#include "support/scratch_folder.h"

namespace mpr {
namespace {

constexpr PlatformLimits fuzzing_limits{.hosts = 500, .links = 5000, .profile_points = 5000};

/// Inputs may name only the fuzzer's own files.
bool may_name_a_file_elsewhere(std::string_view input) {
  const std::string text = lower_case(input);
  for (std::size_t at = text.find("file"); at != std::string::npos; at = text.find("file", at + 1)) {
    const std::size_t quote = text.find_first_of("'\"", at);
    if (quote != std::string::npos && text.find_first_of("/&$", quote) < text.find(text[quote], quote + 1)) return true;
  }
  return false;
}

void route_some_pairs(const Platform& platform) {
  const auto hosts = static_cast<std::uint32_t>(platform.hosts().size());
  Route route;
  for (std::uint32_t from = 0; from < hosts; from += 1 + hosts / 6) {
    if (platform.find_host(platform.name_of(HostId{from})) != HostId{from}) std::abort();
    for (std::uint32_t to = 0; to < hosts; to += 1 + hosts / 7) {
      try {
        platform.find_route(HostId{from}, HostId{hosts - 1 - to}, route);
      } catch (const Error&) {
        continue;
      }
      if (!std::isfinite(route.extra_latency)) std::abort();
      for (const LinkId link : route.links) {
        if (!(platform.links().at(index_of(link)).bandwidth > 0)) std::abort();
        platform.name_of(link);
      }
    }
  }
}

void exercise_platform(const PlatformFile& file, bool rules_of_2013, const std::string& converted) {
  const PlatformSettings settings{.rules_of_2013 = rules_of_2013};
  Diagnostics diagnostics(Diagnostics::OnError::keep_going);
  const Platform platform = file.build(settings, diagnostics, fuzzing_limits);
  default_hostfile(platform, settings);
  if (diagnostics.count(Severity::error) > 0) return;
  route_some_pairs(platform.scaled({.bandwidth = 1.5, .latency = 0.3, .speed = 3}));
  if (rules_of_2013) return;
  file.write_modern(converted, diagnostics);
  [&]() noexcept {
    const Platform again = PlatformFile(converted).build(settings, diagnostics);
    if (diagnostics.count(Severity::error) > 0 || again.links().size() != platform.links().size()) std::abort();
    if (again.hosts().back().speed != platform.hosts().back().speed) std::abort();
  }();
}

}  // namespace
}  // namespace mpr

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (mpr::may_name_a_file_elsewhere(text)) return -1;
  static const mpr::ScratchFolder folder;
  static const std::string part = folder.write("part.xml", "<host id='included' speed='1f'/>");
  static const std::string profile = folder.write("load.txt", "0 1\n2 0.5\nPERIODICITY 3\n");
  try {
    mpr::exercise_platform(mpr::PlatformFile(folder.path("p.xml"), text), size % 2 == 0, folder.path("converted.xml"));
  } catch (const mpr::Error&) {
    return 0;
  }
  return 0;
}
