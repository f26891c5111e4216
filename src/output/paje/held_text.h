#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "base/buffered_writer.h"

namespace mpr {

/// A first-in, first-out queue of text in bounded memory: what does not fit waits in a nameless temporary file.
/// Places in it count all the bytes that ever went in. Every failure throws Error.
class HeldText {
 public:
  static constexpr std::size_t usual_memory = std::size_t{1} << 18;

  explicit HeldText(std::filesystem::path spill_folder, std::size_t memory = usual_memory);
  HeldText(const HeldText&) = delete;
  HeldText& operator=(const HeldText&) = delete;
  ~HeldText();

  /// As in BufferedWriter. `bytes` is at most the memory.
  char* reserve(std::size_t bytes) {
    if (bytes > memory_.size() - used_) spill();
    return memory_.data() + used_;
  }
  void filled_to(const char* end) { used_ = static_cast<std::size_t>(end - memory_.data()); }

  std::uint64_t end() const { return memory_start_ + used_; }
  /// Moves to `output` what is still held before `place`.
  void release(std::uint64_t place, BufferedWriter& output);

 private:
  void spill();
  [[noreturn]] void fail(int fault) const;

  std::filesystem::path spill_folder_;
  std::vector<char> memory_;
  std::size_t used_ = 0;
  int descriptor_ = -1;
  // The file holds the text from file_start_ to memory_start_, of which all before released_ has gone out.
  std::uint64_t file_start_ = 0;
  std::uint64_t memory_start_ = 0;
  std::uint64_t released_ = 0;
};

}  // namespace mpr
