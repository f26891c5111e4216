#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "trace/action.h"
#include "trace/dialect.h"
#include "trace/packed_action.h"

namespace mpr {

struct Communicator {
  std::string name;
  std::vector<Rank> members;  ///< World ranks, in the communicator's order.
  /// Indexes of `members`, by rising world rank. Empty if that is their order.
  std::vector<Rank> sorted_positions;

  Rank size() const { return static_cast<Rank>(members.size()); }
  /// The number within the communicator of a world rank; -1 if it is no member.
  Rank position_of(Rank world_rank) const;
  /// Sets `sorted_positions` from `members`. Returns a member that is listed twice, if there is one.
  std::optional<Rank> index_members();

  static Communicator world(Rank rank_count);
};

/// Either text may be empty.
struct CallSite {
  std::string function;
  std::string location;  ///< "file:line", or "module+0xOFFSET" without debug information.

  auto operator<=>(const CallSite&) const = default;
};

/// A place among one rank's actions. Small, and freely copied.
struct ActionCursor {
  const std::uint8_t* next = nullptr;
  std::uint32_t line = 0;
  Rank rank = 0;
};

/// Whether the action is a *sync point*: an allreduce or a barrier of all ranks. The first communicator is the world.
inline bool synchronises_all(const Action& action, const IdVector<CommId, Communicator>& communicators) {
  const CollectiveKind kind = action.collective.kind;
  return action.kind == ActionKind::collective &&
         (kind == CollectiveKind::allreduce || kind == CollectiveKind::barrier) &&
         communicators[action.comm].size() == communicators[CommId::world].size();
}

/// Those of one rank, at which a replay may begin. None if its actions depend on the order of simultaneous events.
struct SyncPoints {
  std::uint64_t count = 0;
  std::uint64_t stride = 1;
  std::vector<ActionCursor> kept;  ///< Just before the first, and then before every `stride`-th.
};

/// An order in which a span can be looked up among vectors.
template <class T>
struct ListOrder {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)

  bool operator()(std::span<const T> a, std::span<const T> b) const {
    return a.size() != b.size() ? a.size() < b.size() : std::ranges::lexicographical_compare(a, b);
  }
};

template <class T>
using ListSet = std::set<std::vector<T>, ListOrder<T>>;

/// Owns packed actions and the lists that they point to. Moving it moves none of them.
struct ActionStore {
  std::vector<std::unique_ptr<std::uint8_t[]>> pieces;
  ListSet<std::int64_t> count_lists;
  std::set<SparseCounts> sparse_lists;
  ListSet<Slot> slot_lists;
};

/// The checked actions of all ranks, packed. Immutable, so that replays on many threads can share it.
class Program {
 public:
  struct RankEntry {
    const std::uint8_t* actions = &packed::end;
    std::uint32_t slot_count = 0;
    std::uint32_t file = 0;
  };

  struct Parts {
    std::vector<RankEntry> ranks;
    std::vector<ActionStore> stores;
    std::vector<SyncPoints> sync_points;  ///< By rank, or empty.
    IdVector<CommId, Communicator> communicators;
    IdVector<NameId, std::string> names;
    IdVector<SiteId, CallSite> sites;
    std::vector<SiteId> site_ids;  ///< By Action::site_code. Empty if the actions are packed without one.
    std::vector<std::string> files;
    std::uint64_t action_count = 0;
    std::uint64_t kinds = 0;  ///< A bit for each ActionKind in use.
    Dialect dialect = Dialect::current;
    bool extended = false;
    bool has_text = false;
    bool files_are_text = true;
  };

  Program() = default;
  explicit Program(Parts parts);
  Program(Program&&) = default;
  Program& operator=(Program&&) = default;

  Rank rank_count() const { return static_cast<Rank>(parts_.ranks.size()); }
  std::uint64_t action_count() const { return parts_.action_count; }
  /// Slots of this rank are numbered below this.
  std::uint32_t slot_count(Rank rank) const { return entry(rank).slot_count; }
  /// Whether any rank has an action of this kind.
  bool has(ActionKind kind) const { return (parts_.kinds >> static_cast<unsigned>(kind) & 1) != 0; }
  /// That of the files, for a summary: it has no bearing on the actions.
  Dialect dialect() const { return parts_.dialect; }
  bool is_extended() const { return parts_.extended; }

  /// A hash of all that bears on a replay.
  std::uint64_t digest() const;

  ActionCursor first_action(Rank rank) const { return {entry(rank).actions, 0, rank}; }
  /// See SyncPoints. 0 unless all ranks have the same number.
  std::size_t kept_sync_points() const { return parts_.sync_points.empty() ? 0 : parts_.sync_points[0].kept.size(); }
  std::uint64_t sync_stride() const { return parts_.sync_points.front().stride; }
  ActionCursor kept_sync_point(Rank rank, std::size_t point) const {
    return parts_.sync_points[static_cast<std::size_t>(rank)].kept[point];
  }
  /// Unpacks the action at the cursor and moves past it. False at the rank's end.
  bool read(ActionCursor& cursor, Action& action) const;
  /// The same in two parts. A caller that branches on the kind can name a constant one that has the same fields, and
  /// so have a local Action unpacked into registers. At the rank's end, `peek` gives a value that is no kind.
  static ActionKind peek(ActionCursor& cursor);
  void read_like(ActionKind kind, ActionCursor& cursor, Action& action) const;

  const IdVector<CommId, Communicator>& communicators() const { return parts_.communicators; }
  /// Regions, locations and unmodelled calls, sorted.
  const IdVector<NameId, std::string>& names() const { return parts_.names; }
  /// Those of all ranks, sorted, each once. All that were never named are one site, with empty texts.
  const IdVector<SiteId, CallSite>& sites() const { return parts_.sites; }
  /// None if the action's line names no site. A computation's never does: it belongs to the site of the rank's next
  /// action that has one.
  SiteId site_of(Rank /*rank*/, const Action& action) const {
    return action.site_code != 0 && takes_site(action.kind) ? parts_.site_ids[action.site_code] : none<SiteId>;
  }

  /// File, number and text of a rank's line. Slow: for errors.
  SourceLine source_line(Rank rank, std::uint32_t line) const;
  /// Every file that was read, the list included.
  std::span<const std::string> files() const { return parts_.files; }
  /// An index of files().
  std::uint32_t file_of(Rank rank) const { return entry(rank).file; }

 private:
  const RankEntry& entry(Rank rank) const { return parts_.ranks[static_cast<std::size_t>(rank)]; }

  Parts parts_;
  bool has_notes_ = false;  ///< Sites or texts, so that a program with neither pays one branch for both.
};

inline ActionKind Program::peek(ActionCursor& cursor) {
  if (*cursor.next == packed::jump) [[unlikely]] {
    const std::uint8_t* link = cursor.next + 1;
    cursor.next = get_raw<const std::uint8_t*>(link);
  }
  return static_cast<ActionKind>(*cursor.next & packed::kind_bits);
}

[[gnu::always_inline]] inline void Program::read_like(ActionKind kind, ActionCursor& cursor, Action& action) const {
  const std::uint8_t* in = cursor.next;
  packed::get_head(in, cursor.line, action);
  packed::get_fields(in, fields_of(kind), cursor.rank, action);
  if (has_notes_) {
    if (takes_site(kind) && !parts_.site_ids.empty()) action.site_code = static_cast<std::uint32_t>(get_varint(in));
    if (parts_.has_text) {
      const std::size_t size = get_varint(in);
      action.text = {reinterpret_cast<const char*>(in), size};
      in += size;
    }
  }
  cursor.next = in;
}

inline bool Program::read(ActionCursor& cursor, Action& action) const {
  const ActionKind kind = peek(cursor);
  if (kind == ActionKind{packed::end}) return false;
  read_like(kind, cursor, action);
  return true;
}

/// Calls `visit(action)` for each action of a rank.
template <class Visit>
void for_each_action(const Program& program, Rank rank, Visit visit) {
  Action action;
  for (ActionCursor cursor = program.first_action(rank); program.read(cursor, action);) visit(action);
}

}  // namespace mpr
