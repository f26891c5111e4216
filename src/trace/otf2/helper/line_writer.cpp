#include "trace/otf2/helper/line_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <utility>

namespace mpr::otf2 {

void LineWriter::write(std::string_view line) {
  write_computation();
  fmt::format_to(std::back_inserter(draft_.text), "{} {}\n", rank_, line);
}

std::size_t LineWriter::leave_gap() {
  write_computation();
  draft_.gaps.push_back({.offset = draft_.text.size()});
  return draft_.gaps.size() - 1;
}

void LineWriter::enter(std::string_view name) {
  write_region("enter", name);
  open_regions_.push_back(name);
}

bool LineWriter::leave(std::string_view name) {
  const auto inner_count = std::find(open_regions_.rbegin(), open_regions_.rend(), name) - open_regions_.rbegin();
  if (inner_count == std::ssize(open_regions_)) return false;
  for (auto left = inner_count + 1; left > 0; --left) {
    write_region("leave", open_regions_.back());
    open_regions_.pop_back();
  }
  return inner_count == 0;
}

void LineWriter::start_again() {
  ticks_ = 0;
  draft_.text.clear();
  for (Draft::Gap& gap : draft_.gaps) gap.offset = 0;
  for (const std::string_view name : open_regions_) write_region("enter", name);
}

void LineWriter::finish() {
  write_computation();
  while (!open_regions_.empty()) leave(open_regions_.back());
}

void LineWriter::write_computation() {
  if (ticks_ == 0) return;
  const Flops flops = static_cast<double>(std::exchange(ticks_, 0)) * flops_per_tick_;
  fmt::format_to(std::back_inserter(draft_.text), "{} compute {:.12g}\n", rank_, flops);
}

void LineWriter::write_region(std::string_view keyword, std::string_view name) {
  std::string line = std::string(keyword) + " \"";
  for (const char c : name) {
    if (c == '"' || c == '\\') line += '\\';
    line += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  }
  write(line + '"');
}

}  // namespace mpr::otf2
