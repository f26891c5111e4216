#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "trace/action.h"

namespace mpr {

struct Communicator {
  std::string name;
  std::vector<Rank> members;  ///< World ranks, in the communicator's order.
};

/// A place among one rank's actions. Small, and freely copied.
struct ActionCursor {
  const std::uint8_t* next = nullptr;
  std::uint32_t line = 0;
};

/// The checked actions of all ranks, packed. Immutable, so that replays on many threads can share it.
class Program {
 public:
  Rank rank_count() const;
  std::uint64_t action_count() const;
  /// Slots of this rank are numbered below this.
  std::uint32_t slot_count(Rank rank) const;
  /// Whether any rank has an action of this kind.
  bool has(ActionKind kind) const;

  ActionCursor first_action(Rank rank) const;
  /// Unpacks the action at the cursor and moves past it. False at the rank's end.
  bool read(ActionCursor& cursor, Action& action) const;

  const IdVector<CommId, Communicator>& communicators() const;
  const IdVector<NameId, std::string>& names() const;

  /// File, number and text of a rank's line. Slow: for errors.
  SourceLine source_line(Rank rank, std::uint32_t line) const;
  /// Every file that was read, the list included.
  std::span<const std::string> files() const;
};

}  // namespace mpr
