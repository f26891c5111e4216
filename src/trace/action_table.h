#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// The actions that a trace can hold. Reading, packing, writing and the outputs follow from an action's row, so a new
/// one needs a kind and a row here, and a case in Job::begin_action if it takes time:
///
///     pause = 23,
///     ActionType{ActionKind::pause, "pause", Fields::seconds, "SECONDS", local},
///
/// The numbers of kinds go into Program::digest, which sweep journals store. So a number is never changed or reused.
namespace mpr {

enum class ActionKind : std::uint8_t {
  init = 0,
  finalize = 1,
  compute = 2,
  sleep = 3,
  send = 4,
  isend = 5,
  recv = 6,
  irecv = 7,
  send_recv = 8,
  wait = 9,
  test = 10,
  wait_all = 11,
  wait_any = 12,
  wait_some = 13,
  test_all = 14,
  test_any = 15,
  test_some = 16,
  collective = 17,
  icollective = 18,
  enter = 19,
  leave = 20,
  location = 21,
  no_op = 22,  ///< Logged, with no effect: comm_size, comm_create, unmodelled and the like.
};

/// The size of a table that is indexed by kind.
inline constexpr std::size_t action_kind_limit = 64;

/// What follows an action's keyword, and so which members of Action it sets.
enum class Fields : std::uint8_t {
  nothing,
  default_type,      ///< Any word makes DOUBLE the rank's default type. Sets no member.
  flops,             ///< `amount`
  seconds,           ///< `amount`
  send,              ///< `send` and `mode`
  receive,           ///< `receive`
  send_and_receive,  ///< `send` and `receive`
  request,           ///< `slot`
  request_set,       ///< `requests` and `slots`
  collective,        ///< `collective`, `send`, `receive` and `amount`
  name,              ///< `name`
  file_and_line,     ///< `name`, as "FILE:LINE"
  no_op,             ///< `no_op`, `name` and `amount`
};

namespace action_traits {

using Set = std::uint16_t;

inline constexpr Set posts = 1 << 0;         ///< Starts a request.
inline constexpr Set waits = 1 << 1;         ///< Blocks until requests complete.
inline constexpr Set tests = 1 << 2;         ///< Collects requests that have completed, and does not block.
inline constexpr Set local = 1 << 3;         ///< Takes time, but is no MPI call.
inline constexpr Set marker = 1 << 4;        ///< Takes no time and is no call, so timelines and profiles leave it out.
inline constexpr Set lifecycle = 1 << 5;     ///< Starts or ends a rank, which a Paje file shows in its own way.
inline constexpr Set simgrid = 1 << 6;       ///< SimGrid's replay has it.
inline constexpr Set implies_tags = 1 << 7;  ///< SimGrid gained it after tags, so it tells a trace's dialect.
inline constexpr Set siteless = 1 << 8;      ///< Its line names no call site.
inline constexpr Set chooses = 1 << 9;       ///< Takes whichever of its requests have completed by then.

}  // namespace action_traits

struct ActionType {
  ActionKind kind{};
  std::string_view keyword;  ///< Empty if only its variants in keyword.h have keywords.
  Fields fields = Fields::nothing;
  std::string_view usage;  ///< The fields in today's dialect, for remedies.
  action_traits::Set traits = 0;
  std::string_view old_keyword = {};  ///< Before tags, if it differed.
};

inline constexpr auto action_table = [] {
  using namespace action_traits;
  constexpr std::string_view to_peer = "DESTINATION TAG COUNT [TYPE]";
  constexpr std::string_view from_peer = "SOURCE TAG COUNT [TYPE]";
  constexpr std::string_view both_ways = "SEND_COUNT DESTINATION RECEIVE_COUNT SOURCE SEND_TYPE RECEIVE_TYPE";
  return std::array{
      ActionType{ActionKind::init, "init", Fields::default_type, "", lifecycle | simgrid},
      ActionType{ActionKind::finalize, "finalize", Fields::nothing, "", lifecycle | simgrid},
      ActionType{ActionKind::compute, "compute", Fields::flops, "FLOPS", local | simgrid | siteless},
      ActionType{ActionKind::sleep, "sleep", Fields::seconds, "SECONDS", local | simgrid | implies_tags},
      ActionType{ActionKind::send, "send", Fields::send, to_peer, simgrid},
      ActionType{ActionKind::isend, "isend", Fields::send, to_peer, posts | simgrid, "Isend"},
      ActionType{ActionKind::recv, "recv", Fields::receive, from_peer, simgrid},
      ActionType{ActionKind::irecv, "irecv", Fields::receive, from_peer, posts | simgrid, "Irecv"},
      ActionType{ActionKind::send_recv, "sendRecv", Fields::send_and_receive, both_ways, simgrid | implies_tags},
      ActionType{ActionKind::wait, "wait", Fields::request, "SOURCE DESTINATION TAG", waits | simgrid},
      ActionType{ActionKind::test, "test", Fields::request, "SOURCE DESTINATION TAG", tests | chooses | simgrid},
      ActionType{ActionKind::wait_all, "waitall", Fields::request_set, "[COUNT]", waits | simgrid, "waitAll"},
      ActionType{ActionKind::wait_any, "waitany", Fields::request_set, "[COUNT]", waits | chooses},
      ActionType{ActionKind::wait_some, "waitsome", Fields::request_set, "[COUNT]", waits | chooses},
      ActionType{ActionKind::test_all, "testall", Fields::request_set, "[COUNT]", tests | chooses},
      ActionType{ActionKind::test_any, "testany", Fields::request_set, "[COUNT]", tests | chooses},
      ActionType{ActionKind::test_some, "testsome", Fields::request_set, "[COUNT]", tests | chooses},
      ActionType{ActionKind::collective, "", Fields::collective, "", simgrid},
      ActionType{ActionKind::icollective, "", Fields::collective, "", posts},
      ActionType{ActionKind::enter, "enter", Fields::name, "NAME", marker | siteless},
      ActionType{ActionKind::leave, "leave", Fields::name, "NAME", marker | siteless},
      ActionType{ActionKind::location, "location", Fields::file_and_line, "FILE LINE", marker | simgrid | implies_tags},
      ActionType{ActionKind::no_op, "", Fields::no_op, "", marker | simgrid},
  };
}();

/// The columns that are looked at for each action, indexed by kind.
inline constexpr auto action_columns = [] {
  struct {
    std::array<Fields, action_kind_limit> fields{};
    std::array<action_traits::Set, action_kind_limit> traits{};
  } columns;
  for (const ActionType& type : action_table) {
    columns.fields.at(static_cast<std::size_t>(type.kind)) = type.fields;
    columns.traits.at(static_cast<std::size_t>(type.kind)) = type.traits;
  }
  return columns;
}();

constexpr Fields fields_of(ActionKind kind) { return action_columns.fields[static_cast<std::size_t>(kind)]; }
/// Whether the kind has any of these traits.
constexpr bool has_trait(ActionKind kind, action_traits::Set traits) {
  return (action_columns.traits[static_cast<std::size_t>(kind)] & traits) != 0;
}

constexpr bool is_post(ActionKind kind) { return has_trait(kind, action_traits::posts); }
constexpr bool is_marker(ActionKind kind) { return has_trait(kind, action_traits::marker); }
constexpr bool is_choice(ActionKind kind) { return has_trait(kind, action_traits::chooses); }
constexpr bool takes_site(ActionKind kind) { return !has_trait(kind, action_traits::siteless); }
constexpr bool is_collective(ActionKind kind) { return fields_of(kind) == Fields::collective; }
constexpr bool takes_request(ActionKind kind) { return fields_of(kind) == Fields::request; }
constexpr bool takes_request_set(ActionKind kind) { return fields_of(kind) == Fields::request_set; }
constexpr bool sends_message(ActionKind kind) {
  return fields_of(kind) == Fields::send || fields_of(kind) == Fields::send_and_receive;
}
constexpr bool receives_message(ActionKind kind) {
  return fields_of(kind) == Fields::receive || fields_of(kind) == Fields::send_and_receive;
}
/// Whether its first field is text, even where it looks like a number.
constexpr bool takes_name(ActionKind kind) {
  return fields_of(kind) == Fields::name || fields_of(kind) == Fields::file_and_line ||
         fields_of(kind) == Fields::no_op;
}

}  // namespace mpr
