#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "replay/replay.h"

namespace mpr {

/// What a replay does from one regeneration point to a later one, or to its end.
struct Leg {
  std::vector<Seconds> cycles;  ///< The clock's reading at each restart, and at the end.
  std::uint64_t actions = 0;
  std::uint64_t messages = 0;
  std::size_t next = 0;                 ///< The number of the leg that follows,
  std::optional<MachineResult> ending;  ///< or else the result, but for its times and its progress.
};

/// Which legs of a replay are known, and which a thread should take next. Leg 0 begins at the start, and leg n + 1 at
/// the kept sync point n. The *chain* is the legs that lead on from leg 0, and its *head* the first that is not done.
class Legs {
 public:
  explicit Legs(std::size_t count) : states_(count), legs_(count) {}

  /// Where a thread with nothing to do should begin: at the head, or else amid the longest run of open legs.
  std::optional<std::size_t> pick() {
    if (is_over()) return std::nullopt;
    const std::optional<std::size_t> leg = states_[head_] == State::open ? head_ : middle_of_longest_run();
    if (leg) pass(*leg);
    return leg;
  }

  /// A thread has been at the leg's sync point, or soon will be.
  void pass(std::size_t leg) { states_[leg] = std::max(states_[leg], State::visited); }
  /// For a thread that has regenerated there. False if another was first.
  bool claim(std::size_t leg) {
    if (states_[leg] > State::visited) return false;
    states_[leg] = State::claimed;
    return true;
  }
  void finish(std::size_t leg, Leg result) {
    states_[leg] = State::done;
    legs_[leg] = std::move(result);
    while (states_[head_] == State::done && !legs_[head_].ending) head_ = legs_[head_].next;
  }
  void fail(std::size_t leg) { states_[leg] = State::failed; }
  /// Leaves a claimed leg for when it is the head. No leg is picked ahead of its turn from then on.
  void give_back(std::size_t leg) {
    states_[leg] = State::open;
    looks_ahead_ = false;
  }

  bool is_head(std::size_t leg) const { return leg == head_; }
  /// Whether no further work could change the chain.
  bool is_over() const { return states_[head_] > State::claimed; }
  /// Empty unless it reaches the end of the program.
  std::vector<const Leg*> chain() const {
    if (states_[head_] != State::done) return {};
    std::vector<const Leg*> chain = {&legs_.front()};
    while (!chain.back()->ending) chain.push_back(&legs_[chain.back()->next]);
    return chain;
  }

 private:
  enum class State : std::uint8_t { open, visited, claimed, done, failed };

  std::optional<std::size_t> middle_of_longest_run() const {
    std::optional<std::size_t> middle;
    for (std::size_t leg = head_, run = 0, longest = 0; looks_ahead_ && leg < states_.size(); ++leg) {
      run = states_[leg] == State::open ? run + 1 : 0;
      if (run > longest) middle = leg - (longest = run) / 2;
    }
    return middle;
  }

  std::vector<State> states_;
  std::vector<Leg> legs_;
  std::size_t head_ = 0;
  bool looks_ahead_ = true;
};

}  // namespace mpr
