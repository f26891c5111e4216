#include "trace/scan/quote_lines.h"
#include "base/words.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <tuple>

#include "trace/scan/block_reader.h"

namespace mpr {
namespace {

/// `wanted` is sorted, and all of one file.
void quote_from_file(std::span<SourceLine*> wanted) try {
  BlockReader reader(wanted.front()->file, "trace");
  Scratch<char> scratch;
  std::string_view block;
  for (std::uint64_t number = 1; !wanted.empty(); ++number) {
    if (block.empty()) block = reader.next(scratch);
    if (block.empty()) return;
    const std::string_view text = take_until(block, '\n');
    for (; !wanted.empty() && wanted.front()->number == number; wanted = wanted.subspan(1)) {
      wanted.front()->text = trimmed(text);
    }
  }
} catch (const Error&) {
  return;  // the fault being reported matters more than its quotation
}

}  // namespace

void quote_lines(std::vector<SourceLine*> lines) {
  std::erase_if(lines, [](const SourceLine* line) { return line->number == 0; });
  std::ranges::sort(lines, {}, [](const SourceLine* line) { return std::tie(line->file, line->number); });
  for (auto first = lines.begin(); first != lines.end();) {
    const std::string& file = (*first)->file;
    const auto last = std::find_if(first, lines.end(), [&](const SourceLine* line) { return line->file != file; });
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) quote_from_file({first, last});
    first = last;
  }
}

}  // namespace mpr
