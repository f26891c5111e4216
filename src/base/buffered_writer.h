#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

namespace mpr {

/// Buffers writes to a descriptor that someone else owns. Every failure throws Error.
class BufferedWriter {
 public:
  static constexpr std::size_t capacity = std::size_t{1} << 16;

  /// `name` stands for the descriptor in errors.
  BufferedWriter(int descriptor, std::string name);

  void write(std::string_view text) {
    if (text.size() > capacity - used_) return write_through(text);
    if (!text.empty()) std::memcpy(buffer_.get() + used_, text.data(), text.size());
    used_ += text.size();
  }

  /// Room for up to `bytes`, at most `capacity`, so that a line is formatted in place. `filled_to` says what it took.
  char* reserve(std::size_t bytes) {
    if (bytes > capacity - used_) flush();
    return buffer_.get() + used_;
  }
  void filled_to(const char* end) { used_ = static_cast<std::size_t>(end - buffer_.get()); }

  void flush();
  /// All the bytes written so far, flushed or not.
  std::uint64_t size() const { return flushed_ + used_; }

 private:
  void write_through(std::string_view text);
  void send(std::string_view text);

  int descriptor_;
  std::string name_;
  std::unique_ptr<char[]> buffer_;  ///< A vector would touch every page at start-up
  std::size_t used_ = 0;
  std::uint64_t flushed_ = 0;
};

}  // namespace mpr
