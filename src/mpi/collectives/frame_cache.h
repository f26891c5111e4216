#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace mpr {

/// Keeps the frames of ended schedules for the next ones. All members of a communicator begin and end a collective
/// together, which overflows malloc's own cache: that took a twelfth of a replay made of small reductions.
class FrameCache {
 public:
  /// A replay stays on one thread, and what is cached has no effect on it.
  static FrameCache& of_this_thread() {
    thread_local FrameCache cache;
    return cache;
  }

  FrameCache() = default;
  FrameCache(const FrameCache&) = delete;
  FrameCache& operator=(const FrameCache&) = delete;
  ~FrameCache() {
    for (FreeFrame* frame : free_) {
      while (frame != nullptr) ::operator delete(std::exchange(frame, frame->next));
    }
  }

  void* take(std::size_t bytes) {
    const std::size_t grains = grains_of(bytes);
    if (grains >= free_.size() || free_[grains] == nullptr) return ::operator new(grains * grain);
    return std::exchange(free_[grains], free_[grains]->next);
  }

  void give_back(void* frame, std::size_t bytes) {
    const std::size_t grains = grains_of(bytes);
    if (grains >= free_.size()) return ::operator delete(frame);
    free_[grains] = new (frame) FreeFrame{free_[grains]};
  }

 private:
  struct FreeFrame {
    FreeFrame* next;
  };

  static constexpr std::size_t grain = 32;
  static std::size_t grains_of(std::size_t bytes) { return (bytes + grain - 1) / grain; }

  std::array<FreeFrame*, 64> free_{};  ///< By size in grains.
};

}  // namespace mpr
