#include "output/paje/held_text.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/diagnostic.h"

namespace mpr {

HeldText::HeldText(std::filesystem::path spill_folder, std::size_t memory)
    : spill_folder_(std::move(spill_folder)), memory_(memory) {}

HeldText::~HeldText() {
  if (descriptor_ >= 0) close(descriptor_);
}

void HeldText::release(std::uint64_t place, BufferedWriter& output) {
  while (released_ < std::min(place, memory_start_)) {
    const std::size_t wanted =
        std::min<std::uint64_t>(std::min(place, memory_start_) - released_, BufferedWriter::capacity);
    char* room = output.reserve(wanted);
    const ssize_t got = pread(descriptor_, room, wanted, static_cast<off_t>(released_ - file_start_));
    if (got <= 0) fail(got == 0 ? EIO : errno);
    output.filled_to(room + got);
    released_ += static_cast<std::uint64_t>(got);
  }
  if (released_ >= place) return;
  output.write({memory_.data() + (released_ - memory_start_), place - released_});
  released_ = place;
}

void HeldText::spill() {
  if (released_ >= memory_start_) file_start_ = released_;  // the file's text has all gone out, so it is written over
  for (std::uint64_t place = std::max(released_, memory_start_); place < end();) {
    if (descriptor_ < 0) {
      std::string name = spill_folder_ / ".mpireplay-XXXXXX";
      descriptor_ = mkstemp(name.data());
      if (descriptor_ < 0) fail(errno);
      unlink(name.c_str());
    }
    const ssize_t written = pwrite(descriptor_, memory_.data() + (place - memory_start_), end() - place,
                                   static_cast<off_t>(place - file_start_));
    if (written < 0) fail(errno);
    place += static_cast<std::uint64_t>(written);
  }
  memory_start_ = end();
  used_ = 0;
}

void HeldText::fail(int fault) const {
  throw Error({.message = fmt::format("cannot keep the Paje events in a temporary file in '{}': {}",
                                      spill_folder_.string(), std::generic_category().message(fault)),
               .remedy = "make room for twice the trace, or write it somewhere else"},
              ExitStatus::failed);
}

}  // namespace mpr
