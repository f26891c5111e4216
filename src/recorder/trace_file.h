#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mpr::recorder {

/// A new text file whose buffer is a mapped window of the file itself, filled with line ends beforehand. However
/// the process dies, even by SIGKILL, the file holds all that was appended, followed by blank lines.
class TraceFile {
 public:
  /// Throws std::system_error, also if the file exists.
  explicit TraceFile(std::string path);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  /// Cuts off the blank lines.
  ~TraceFile();

  std::size_t size() const { return size_; }
  /// A full disk is reported on stderr and ends the file, but not the user's program.
  void append(std::string_view text);
  /// Replaces bytes that were appended earlier.
  void overwrite(std::size_t offset, std::string_view text);

 private:
  bool move_window();
  void give_up();

  std::string path_;
  int descriptor_;
  char* window_ = nullptr;  ///< Null after a failure.
  std::size_t window_start_ = 0;
  std::size_t window_end_ = 0;
  std::size_t size_ = 0;
};

}  // namespace mpr::recorder
