#include "trace/otf2/read_otf2.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/private_file.h"
#include "base/subprocess.h"
#include "trace/otf2/helper_output.h"

namespace mpr {
namespace {

/// `rest` starts with a separator.
std::string take_helper_field(std::string_view& rest) {
  rest.remove_prefix(std::min<std::size_t>(1, rest.size()));
  const std::string_view field = rest.substr(0, rest.find(otf2::field_separator));
  rest.remove_prefix(field.size());
  return std::string(field);
}

void pass_on_helper_diagnostics(std::string_view rest, const std::string& anchor, Diagnostics& diagnostics) {
  while (!rest.empty()) {
    const std::string severity = take_helper_field(rest);
    Diagnostic said{.where = {.file = anchor}, .message = take_helper_field(rest), .remedy = take_helper_field(rest)};
    if (severity.starts_with(otf2::error_letter)) throw Error(std::move(said));
    if (severity.starts_with(otf2::warning_letter)) {
      diagnostics.warn(std::move(said));
    } else {
      diagnostics.notice(std::move(said));
    }
  }
}

}  // namespace

std::string otf2_as_text(const std::string& anchor, const TraceSettings& settings, Diagnostics& diagnostics) {
  const std::optional<std::string> helper = private_file("mpireplay-otf2");
  if (!helper) {
    throw Error({.where = {.file = anchor},
                 .message = "this mpireplay was built without OTF2",
                 .remedy = "install libotf2-trace-dev (OTF2 3.0 or later) and pkg-config, and build again"});
  }
  ProcessResult done =
      run_process({.words = {*helper, anchor, fmt::format("{}", settings.recording_speed)}, .captures_output = true});
  if (done.status != 0) {
    throw Error({.where = {.file = anchor},
                 .message = fmt::format("the OTF2 reader stopped with status {}: the archive is damaged, or too large "
                                        "for this machine's memory",
                                        done.status),
                 .remedy = "see whether 'otf2-print --silent' reads it; if not, copy or record it again"});
  }
  const std::size_t trace_length = std::min(done.output.find(otf2::field_separator), done.output.size());
  pass_on_helper_diagnostics(std::string_view(done.output).substr(trace_length), anchor, diagnostics);
  done.output.resize(trace_length);
  return std::move(done.output);
}

}  // namespace mpr
