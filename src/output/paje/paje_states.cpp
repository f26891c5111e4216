#include "output/paje/paje_states.h"

#include <numeric>

namespace mpr {
namespace {

/// Where SimGrid 3.32 has a name or colour of its own it is kept; its grey "kernel" states get those of 2013.
StateLook collective_look(CollectiveKind kind, bool old) {
  switch (kind) {
    case CollectiveKind::barrier: return {"action_barrier", "0 0.78 0.78"};
    case CollectiveKind::bcast: return {"action_bcast", "0 0.78 0.39"};
    case CollectiveKind::reduce: return {"action_reduce", "0 1 0"};
    case CollectiveKind::allreduce: return {old ? "action_allReduce" : "action_allreduce", "1 0 1"};
    case CollectiveKind::scan:
    case CollectiveKind::exscan: return {"action_scan", "1 0.58 0.23"};
    case CollectiveKind::gather: return {old ? "action_gather" : "gather", "1 1 0"};
    case CollectiveKind::gatherv: return {old ? "action_gatherv" : "gatherv", "1 1 0.52"};
    case CollectiveKind::scatter: return {"action_scatter", "1 0.74 0.54"};
    case CollectiveKind::scatterv: return {"action_scatterv", "1 0.74 0.54"};
    case CollectiveKind::allgather: return {old ? "action_allgather" : "allgather", "1 0 0"};
    case CollectiveKind::allgatherv:
      return old ? StateLook{"action_allgatherv", "1 0 0"} : StateLook{"allgatherv", "1 0.52 0.52"};
    case CollectiveKind::alltoall: return {old ? "action_allToAll" : "action_alltoall", "0.52 0 1"};
    case CollectiveKind::alltoallv: return {old ? "action_allToAllv" : "action_alltoallv", "0.52 0 1"};
    case CollectiveKind::reducescatter: break;
  }
  return {"action_reducescatter", "0 1 0"};
}

std::int64_t collective_count(const Action& action) {
  switch (action.collective.kind) {
    case CollectiveKind::alltoallv:
      return std::accumulate(action.send.counts.begin(), action.send.counts.end(), std::int64_t{0});
    case CollectiveKind::reducescatter: return -1;
    case CollectiveKind::scatterv: return action.receive.count;
    default: return action.send.count;
  }
}

}  // namespace

std::size_t state_index(const Action& action) {
  const auto collective = static_cast<std::size_t>(
      action.collective.kind == CollectiveKind::exscan ? CollectiveKind::scan : action.collective.kind);
  if (action.kind == ActionKind::collective) return state_count / 2 + collective;
  if (action.kind == ActionKind::icollective)
    return state_count / 4 * 3 + static_cast<std::size_t>(action.collective.kind);
  return static_cast<std::size_t>(action.kind);
}

StateLook state_look(const Action& action, bool style_of_2013) {
  constexpr std::string_view sending = "0 0 1";
  constexpr std::string_view receiving = "1 0 0";
  const std::string usual_name = "action_" + std::string(keyword_of(action));
  switch (action.kind) {
    case ActionKind::send: return {"action_send", sending};
    case ActionKind::isend: return {style_of_2013 ? "action_Isend" : "action_isend", sending};
    case ActionKind::recv: return {usual_name, receiving};
    case ActionKind::irecv: return {style_of_2013 ? "action_Irecv" : usual_name, receiving};
    case ActionKind::send_recv: return {usual_name, "0.52 0.52 1"};
    case ActionKind::collective: return collective_look(action.collective.kind, style_of_2013);
    case ActionKind::icollective: return {usual_name, collective_look(action.collective.kind, style_of_2013).colour};
    case ActionKind::test:
    case ActionKind::test_all:
    case ActionKind::test_any:
    case ActionKind::test_some: return {usual_name, "0.52 0.52 0"};
    default: return {usual_name, "1 1 0"};
  }
}

std::string state_size(const Action& action) {
  switch (action.kind) {
    case ActionKind::send:
    case ActionKind::isend:
    case ActionKind::send_recv: return std::to_string(action.send.count);
    case ActionKind::recv:
    case ActionKind::irecv: return std::to_string(action.receive.count);
    case ActionKind::collective:
    case ActionKind::icollective:
      return action.collective.kind == CollectiveKind::barrier ? "NA" : std::to_string(collective_count(action));
    default: return "NA";
  }
}

}  // namespace mpr
