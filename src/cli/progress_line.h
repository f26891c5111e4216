#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace mpr {

/// One line on standard error that says how a long job is doing, and is wiped at the end. It shows only on a terminal,
/// and only after a second. Write nothing else to the terminal while it exists.
class ProgressLine {
 public:
  explicit ProgressLine(std::string text);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// False if nobody will see the line, so that making its text can be spared.
  bool is_visible() const { return painter_.joinable(); }
  /// May be called from any thread.
  void update(std::string text);

 private:
  void paint();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string text_;
  bool finished_ = false;
  std::thread painter_;
};

}  // namespace mpr
