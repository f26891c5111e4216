#include "base/buffered_writer.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/diagnostic.h"

namespace mpr {

BufferedWriter::BufferedWriter(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)), buffer_(std::make_unique_for_overwrite<char[]>(capacity)) {}

void BufferedWriter::flush() { send({buffer_.get(), std::exchange(used_, 0)}); }

void BufferedWriter::write_through(std::string_view text) {
  flush();
  if (text.size() >= capacity) return send(text);
  write(text);
}

void BufferedWriter::send(std::string_view text) {
  flushed_ += text.size();
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (const int fault = errno; fault != EINTR) {
      throw Error({.message = fmt::format("cannot write {}: {}", name_, std::generic_category().message(fault)),
                   .remedy = fault == EPIPE ? "let the program that reads it read to the end"
                                            : "make room, or write somewhere else"},
                  ExitStatus::failed);
    }
  }
}

}  // namespace mpr
