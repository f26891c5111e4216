#include "trace/scan/block_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "trace/trace_limits.h"

namespace mpr {

BlockReader::BlockReader(const std::string& path, std::string_view what, const SourceLine& named_at)
    : input_(path, what, named_at) {}

std::string_view BlockReader::next(Scratch<char>& scratch) {
  // Small enough for a block and its tokens to stay in a core's cache.
  constexpr std::size_t usual_step = std::size_t{128} << 10;
  std::size_t size = carried_.size();
  char* text = scratch.room(size + 2 * usual_step);
  carried_.copy(text, size);
  std::size_t whole = 0;
  while (whole == 0) {
    const std::size_t step = std::clamp(size, usual_step, trace_limits::line_bytes / 2);
    text = scratch.room(size + step + block_slack, size);
    const std::size_t got = input_.read({text + size, step});
    size += got;
    if (size == 0) return {};
    if (got == 0 && text[size - 1] != '\n') {
      text[size++] = '\n';
      ended_mid_line_ = true;
    }
    const std::string_view filled(text, size);
    if (std::min(filled.find('\n'), size) > trace_limits::line_bytes) {
      throw Error({.where = {.file = input_.path()},
                   .message = fmt::format("a line is longer than the limit of {} bytes", trace_limits::line_bytes),
                   .remedy = "check that this is a trace, with one action a line"});
    }
    whole = filled.rfind('\n') + 1;
  }
  carried_.assign(text + whole, size - whole);
  std::memset(text + whole, 0, block_slack - 1);
  return {text, whole};
}

void BlockReader::put_back(std::string_view block) { carried_.insert(0, block); }

}  // namespace mpr
