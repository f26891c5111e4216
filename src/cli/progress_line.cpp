#include "cli/progress_line.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "cli/console.h"

namespace mpr {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view wipe = "\r\x1b[K";

/// A line that wrapped could not be wiped.
std::string fitted(std::string text) {
  winsize window{};
  const std::size_t columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  text.resize(std::min(text.size(), columns - 1));
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return text;
}

}  // namespace

ProgressLine::ProgressLine(std::string text) : text_(std::move(text)) {
  if (isatty(STDERR_FILENO) != 0) painter_ = std::thread(&ProgressLine::paint, this);
}

ProgressLine::~ProgressLine() {
  if (!is_visible()) return;
  {
    const std::scoped_lock lock(mutex_);
    finished_ = true;
  }
  wake_.notify_one();
  painter_.join();
}

void ProgressLine::update(std::string text) {
  const std::scoped_lock lock(mutex_);
  text_ = std::move(text);
}

void ProgressLine::paint() {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const auto finishes_within = [&](auto delay) { return wake_.wait_for(lock, delay, [this] { return finished_; }); };
  if (finishes_within(1s)) return;
  for (bool finished = false; !finished; finished = finishes_within(200ms)) {
    const auto seconds = (std::chrono::steady_clock::now() - start) / 1s;
    print_error(std::string(wipe) + fitted(fmt::format("[{}:{:02}] {}", seconds / 60, seconds % 60, text_)));
  }
  print_error(wipe);
}

}  // namespace mpr
