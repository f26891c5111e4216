#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/types.h"

namespace mpr {

enum class CommId : std::uint32_t { world = 0 };
/// A region's name, or the "file:line" of a `location` action.
enum class NameId : std::uint32_t {};
/// A rank's first-in, first-out list of requests that waits and tests call by the same key or name.
enum class Slot : std::uint32_t {};

inline constexpr Rank any_source = -555;
inline constexpr Rank null_process = -666;
inline constexpr std::int32_t any_tag = -444;

enum class ActionKind : std::uint8_t {
  init,
  finalize,
  compute,
  sleep,
  send,
  isend,
  recv,
  irecv,
  send_recv,
  wait,
  test,
  wait_all,
  wait_any,
  wait_some,
  test_all,
  test_any,
  test_some,
  collective,
  icollective,
  enter,
  leave,
  location,
  remark,  ///< Logged, with no effect: comm_size, comm_create, unmodelled and the like.
};

enum class CollectiveKind : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  scan,
  exscan,
  gather,
  gatherv,
  scatter,
  scatterv,
  allgather,
  allgatherv,
  alltoall,
  alltoallv,
  reducescatter,
};

enum class RemarkKind : std::uint8_t { comm_size, comm_split, comm_dup, comm_create, unmodelled };

enum class Role : std::uint8_t { sender, receiver };

enum class SendMode : std::uint8_t { standard, synchronous, buffered };

/// Which pending requests an action from wait_all to test_some is about.
enum class RequestSet : std::uint8_t {
  all,
  unclaimed,  ///< Those not marked Action::claimed.
  listed,     ///< The oldest of each of Action::slots.
};

/// A datatype by today's SimGrid number.
struct Datatype {
  std::int8_t id = 6;
  std::uint8_t size = 1;

  /// BYTE and PACKED may be received as anything, and may receive anything.
  bool is_untyped() const { return id == 6 || id == 57; }
  /// A derived type, whose size the trace does not give. It counts as 0.
  bool is_unknown() const { return id < 0; }
};

/// The sending or the receiving half of an action.
struct Side {
  Rank peer = null_process;  ///< A world rank, any_source or null_process. Point to point only.
  std::int32_t tag = 0;      ///< Not negative, or any_tag. Point to point only.
  std::int64_t count = 0;    ///< Elements; for a collective, those for each rank. Negative on a receive: probe first.
  Datatype type;
  std::span<const std::int64_t> counts;  ///< One for each member, where the collective takes a list on this side.

  Bytes bytes() const { return count * type.size; }
  /// Of a collective: what goes to, or comes from, one member.
  Bytes bytes_of(Rank member) const {
    return counts.empty() ? bytes() : counts[static_cast<std::size_t>(member)] * type.size;
  }
};

/// A collective as one member calls it. Those with one count (bcast, the reductions) have it on both sides;
/// reducescatter has its list on the receiving side.
struct Collective {
  CollectiveKind kind = CollectiveKind::barrier;
  Rank root = 0;    ///< Within the communicator.
  Rank member = 0;  ///< The caller, within the communicator.

  bool gathers() const { return kind == CollectiveKind::gather || kind == CollectiveKind::gatherv; }
  bool scatters() const { return kind == CollectiveKind::scatter || kind == CollectiveKind::scatterv; }
  /// Whether the caller's sending and receiving sides mean anything: MPI ignores one side of a gather or scatter.
  bool sends() const { return gathers() ? member != root : !scatters() || member == root; }
  bool receives() const { return scatters() ? member != root : !gathers() || member == root; }
};

/// One line of a trace, unpacked. Only the fields that its kind uses are meaningful.
struct Action {
  ActionKind kind = ActionKind::remark;
  SendMode mode = SendMode::standard;
  RequestSet requests = RequestSet::all;
  bool claimed = false;  ///< On a post: a later `wait` names this request.
  bool faulty = false;   ///< The line has an error, and its fields are guesses. Never in a program fit to replay.
  RemarkKind remark = RemarkKind::comm_size;
  std::uint32_t line = 0;
  CommId comm = CommId::world;
  Slot slot = none<Slot>;  ///< Of a post, a wait or a test. None on a post that nothing names, or a wait for nothing.
  NameId name = none<NameId>;
  double amount = 0;  ///< Flops of a computation or a collective; seconds of a sleep; the count of `unmodelled`.
  Side send;
  Side receive;
  Collective collective;
  std::span<const Slot> slots;
  std::string_view text;  ///< The line's fields joined by single spaces, if the program was read with its text.
};

constexpr bool is_post(ActionKind kind) {
  return kind == ActionKind::isend || kind == ActionKind::irecv || kind == ActionKind::icollective;
}
constexpr bool is_collective(ActionKind kind) {
  return kind == ActionKind::collective || kind == ActionKind::icollective;
}
constexpr bool sends_message(ActionKind kind) {
  return kind == ActionKind::send || kind == ActionKind::isend || kind == ActionKind::send_recv;
}
constexpr bool receives_message(ActionKind kind) {
  return kind == ActionKind::recv || kind == ActionKind::irecv || kind == ActionKind::send_recv;
}
constexpr bool takes_request_set(ActionKind kind) {
  return kind >= ActionKind::wait_all && kind <= ActionKind::test_some;
}

/// Today's keyword for the action: "isend", "allreduce", "iallreduce".
std::string_view keyword_of(const Action& action);
std::string_view keyword_of(CollectiveKind kind);

}  // namespace mpr
