// Each line of the input is one argument of --cfg, and also one of --log.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/split.h"
#include "output/log/log_spec.h"
#include "settings/settings.h"

namespace {

void read_as_settings(std::string_view argument) {
  for (const mpr::Profile profile : {mpr::Profile::current, mpr::Profile::of_2013}) {
    mpr::Diagnostics diagnostics(mpr::Diagnostics::OnError::keep_going);
    mpr::make_settings(profile, mpr::split_assignments(argument), diagnostics);
  }
}

void read_as_log(std::string_view argument) {
  for (auto& destination : mpr::LogSpec({std::string(argument)}).destinations("smpi_replay", mpr::Priority::info)) {
    destination.layout.line(1.5, {"host", 0, 1}, "message");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(data, data + size);
  for (const std::string_view argument : mpr::split(input, "\n")) {
    for (const auto read : {read_as_settings, read_as_log}) {
      try {
        read(argument);
      } catch (const mpr::Error&) {
        continue;  // a refusal is a proper answer
      }
    }
  }
  return 0;
}
