// From a rank's actions and a collective's steps to the plans that carry them out.

#include "replay/replayer.h"

namespace mpr {
namespace {

/// Each non-blocking collective call has a tag of its own, from here down, so that those in flight never mix.
constexpr std::int32_t first_background_tag = -10000;
constexpr std::int32_t background_tag_count = 1 << 30;
constexpr Seconds lingering_period = 0.01;

Post send_of(Rank rank, const Action& action) {
  const Side& side = action.send;
  const SendMode mode = action.kind == ActionKind::send_recv ? SendMode::standard : action.mode;
  return {{rank, side.peer, side.tag, action.comm}, side.bytes(), action.line, side.type, mode};
}

Post receive_of(Rank rank, const Action& action) {
  const Side& side = action.receive;
  return {{side.peer, rank, side.tag, action.comm}, side.bytes(), action.line, side.type};
}

}  // namespace

Replayer::Turn Replayer::start(Strand& strand) {
  if (audience_.present()) audience_.tell(&Observer::rank_started, strand.rank);
  return sleep(strand, settings_.ranks.init_delay, Busy::overhead);
}

Replayer::Turn Replayer::next_action(Strand& strand) {
  if (audience_.present()) audience_.end_action(strand.rank);
  RankState& rank = ranks_[strand.rank];
  if (rank.stage != RankState::Stage::acting || !program_.read(rank.cursor, action_)) return next_stage(strand);
  __builtin_prefetch(rank.cursor.next + cache_line);
  ++result_.progress.actions;
  if (options_.editor != nullptr) action_.amount = options_.editor->amount(strand.rank, action_);
  if (audience_.present()) audience_.begin_action(strand.rank, action_);
  strand.line = action_.line;
  strand.op = plans_.nothing.data();
  return begin(strand, action_);
}

Replayer::Turn Replayer::begin(Strand& strand, const Action& action) {
  switch (action.kind) {
    case ActionKind::init: ranks_[strand.rank].origin = engine_.now(); break;
    case ActionKind::compute:
      strand.flops = action.amount;
      return follow(strand, settings_.ranks.simulates_computation ? plans_.compute : plans_.nothing);
    case ActionKind::sleep: return sleep(strand, action.amount, Busy::sleeping);
    case ActionKind::send:
    case ActionKind::isend:
      keep_as(strand, action, action.kind == ActionKind::send);
      strand.send = send_of(strand.rank, action);
      return begin_send(strand);
    case ActionKind::recv:
    case ActionKind::irecv:
      keep_as(strand, action, action.kind == ActionKind::recv);
      strand.receive = receive_of(strand.rank, action);
      if (action.receive.count < 0 && action.receive.peer != null_process) return follow(strand, plans_.probe);
      return begin_receive(strand);
    case ActionKind::send_recv:
      strand.send = send_of(strand.rank, action);
      strand.receive = receive_of(strand.rank, action);
      return begin_exchange(strand);
    case ActionKind::wait:
    case ActionKind::test:
    case ActionKind::wait_all:
    case ActionKind::wait_any:
    case ActionKind::wait_some:
    case ActionKind::test_all:
    case ActionKind::test_any:
    case ActionKind::test_some: return begin_completion(strand, action);
    case ActionKind::collective: begin_collective(strand, action); break;
    case ActionKind::icollective: return begin_in_background(strand.rank, action);
    case ActionKind::finalize:
    case ActionKind::enter:
    case ActionKind::leave:
    case ActionKind::location:
    case ActionKind::remark: break;
  }
  return Turn::goes_on;
}

void Replayer::keep_as(Strand& strand, const Action& action, bool blocking) {
  strand.keep = blocking ? Strand::Keep::awaited : Strand::Keep::listed;
  strand.slot = action.slot;
  strand.claimed = action.claimed;
}

void Replayer::begin_collective(Strand& strand, const Action& action) {
  strand.schedule = collectives_.schedule(action);
  strand.comm = action.comm;
  strand.tag = tag_of(action.collective.kind);
  strand.flops = action.amount;
}

/// The caller waits until the collective has made its first posts, since their overheads are the caller's.
Replayer::Turn Replayer::begin_in_background(Rank rank, const Action& action) {
  const RequestId request = requests_.make(strand_of(rank), Request::Kind::collective);
  requests_.enlist(rank, request, action.slot, action.claimed);
  if (audience_.present()) audience_.begin_collective(request, rank);

  const StrandId id =
      strands_.add({.op = plans_.nothing.data(), .rank = rank, .line = action.line, .background = request});
  begin_collective(strands_[id], action);
  std::int32_t& calls = background_calls_[{rank, action.comm}];
  strands_[id].tag = first_background_tag - std::exchange(calls, (calls + 1) % background_tag_count);
  next_round_.push_back(id);
  return Turn::blocks;
}

/// Lets the caller of a non-blocking collective go on. Does nothing to a rank's own strand.
void Replayer::go_to_background(Strand& strand) {
  if (strand.background == none<RequestId> || !std::exchange(strand.in_foreground, false)) return;
  next_round_.push_back(strand_of(strand.rank));
}

Replayer::Turn Replayer::next_step(Strand& strand) {
  const Step* step = strand.schedule.next();
  if (step == nullptr) return strand.background == none<RequestId> ? next_action(strand) : end_in_background(strand);

  const auto in_world = [&](Rank member) {
    return strand.comm == CommId::world ? member : program_.communicators()[strand.comm].members[member];
  };
  const auto set_send = [&](Rank member, Bytes bytes) {
    strand.send = {{strand.rank, in_world(member), strand.tag, strand.comm}, bytes, strand.line};
  };
  const auto set_receive = [&](Rank member, Bytes bytes) {
    strand.receive = {{in_world(member), strand.rank, strand.tag, strand.comm}, bytes, strand.line};
  };
  const bool blocking = step->kind == Step::Kind::send || step->kind == Step::Kind::recv;
  strand.keep = blocking ? Strand::Keep::awaited : Strand::Keep::in_lane;
  strand.lane = step->lane;
  RequestList& lane = strand.lanes[step->lane];
  switch (step->kind) {
    case Step::Kind::send:
    case Step::Kind::isend: set_send(step->peer, step->bytes); return begin_send(strand);
    case Step::Kind::recv:
    case Step::Kind::irecv: set_receive(step->peer, step->bytes); return begin_receive(strand);
    case Step::Kind::exchange:
      set_send(step->peer, step->bytes);
      set_receive(step->source, step->source_bytes);
      return begin_exchange(strand);
    case Step::Kind::compute: go_to_background(strand); return follow(strand, plans_.compute);
    case Step::Kind::wait:
      if (!lane.empty()) add_awaited(strand, requests_.pop(lane));
      break;
    case Step::Kind::wait_all:
      while (!lane.empty()) add_awaited(strand, requests_.pop(lane));
      break;
  }
  return follow(strand, plans_.wait);
}

Replayer::Turn Replayer::end_in_background(Strand& strand) {
  go_to_background(strand);
  complete(strand.background, none<MessageId>, Role::receiver);
  strands_.release(id_of(strand));
  return Turn::blocks;
}

/// Takes a rank that has no line left one stage nearer to its exit.
Replayer::Turn Replayer::next_stage(Strand& strand) {
  using Ending = RankSettings::Ending;
  using Stage = RankState::Stage;
  const Ending ending = settings_.ranks.ending;
  Stage& stage = ranks_[strand.rank].stage;
  if (stage == Stage::acting) {
    stage = Stage::draining;
    if (ending != Ending::abandon_then_barrier) return begin_completion(strand, {.kind = ActionKind::wait_all});
    finish(strand.rank);
  }
  if (stage == Stage::draining && ending != Ending::wait_for_requests) {
    stage = Stage::in_last_barrier;
    begin_collective(strand, {.kind = ActionKind::collective, .collective = {.member = strand.rank}});
    return follow(strand, plans_.nothing);
  }
  if (ending != Ending::abandon_then_barrier) finish(strand.rank);
  stage = Stage::lingering;
  audience_.tell(&Observer::rank_finalizing, strand.rank);
  return follow(strand, plans_.linger);
}

void Replayer::finish(Rank rank) {
  audience_.tell(&Observer::rank_finished, rank);
  if (--unfinished_ > 0) return;
  result_.last_rank = rank;
  result_.finished_at = engine_.now();
  result_.simulated_time = engine_.now() - ranks_[rank].origin;
  audience_.tell(&Observer::total_time, rank, result_.simulated_time);
}

Replayer::Turn Replayer::linger(Strand& strand) {
  if (!sends_under_way_.empty() && sends_under_way_[strand.rank] > 0 && !lingering_is_over_) {
    pollers_.insert(strand.rank);
    --strand.op;
    return sleep(strand, lingering_period, Busy::overhead);
  }
  pollers_.erase(strand.rank);
  ranks_[strand.rank].stage = RankState::Stage::exited;
  --unexited_;
  audience_.tell(&Observer::rank_exited, strand.rank);
  return Turn::blocks;
}

}  // namespace mpr
