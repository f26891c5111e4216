#include "replay/job.h"

#include <fmt/core.h>

#include "replay/deadlock.h"

namespace mpr {
namespace {

[[gnu::always_inline]] inline Post send_of(Rank rank, const Action& action) {
  const Side& side = action.send;
  const SendMode mode = action.kind == ActionKind::send_recv ? SendMode::standard : action.mode;
  return {{rank, side.peer, side.tag, action.comm}, side.bytes(), action.line, side.type, mode};
}

[[gnu::always_inline]] inline Post receive_of(Rank rank, const Action& action) {
  const Side& side = action.receive;
  return {{side.peer, rank, side.tag, action.comm}, side.bytes(), action.line, side.type};
}

[[gnu::always_inline]] inline RequestUse use_of(const Action& action) {
  return {.kind = is_post(action.kind) ? RequestUse::Kind::pending : RequestUse::Kind::awaited,
          .claimed = action.claimed,
          .slot = action.slot};
}

[[gnu::always_inline]] inline PostCall sending(Rank rank, const Action& action) {
  return {send_of(rank, action), use_of(action)};
}

[[gnu::always_inline]] inline PostCall receiving(Rank rank, const Action& action) {
  return {receive_of(rank, action), use_of(action), action.receive.count < 0};
}

}  // namespace

Job::Job(const JobContext& context, std::vector<Observer*> observers, ActionEditor* editor)
    : mpi_(context, std::move(observers)),
      waiting_(mpi_),
      probing_(mpi_),
      posting_(mpi_, waiting_, probing_),
      collectives_(mpi_, posting_, waiting_),
      lifecycle_(mpi_, posting_, waiting_, collectives_),
      prefetcher_(mpi_),
      editor_(editor),
      simulates_computation_(context.settings.ranks.simulates_computation),
      shows_actions_(mpi_.observers.any() || editor_ != nullptr) {
  const Program& program = mpi_.job.program;
  for (Rank rank = 0; rank < program.rank_count(); ++rank) {
    const ActionCursor first = context.first_sync_point ? program.kept_sync_point(rank, *context.first_sync_point)
                                                        : program.first_action(rank);
    mpi_.strands.spawn({.cursor = first, .pending = waiting_.open_table(rank)}, mpi_.plans.start);
  }
}

std::uint32_t Job::take_turns(std::uint32_t turns) {
  for (; turns > 0 && mpi_.strands.any_ready(); --turns) {
    if (mpi_.strands.ready_count() > Prefetcher::least_ranks) [[unlikely]]
      prefetcher_.fetch_for_turns();
    take_turn(mpi_.strands.take_ready());
  }
  return turns;
}

[[gnu::always_inline]] inline void Job::take_turn(StrandId id) {
  Strand& strand = mpi_.strands[id];  // an op that makes a strand, and so may move this one, ends the turn
  while (true) {
    const Turn turn = execute(strand, strand.plan.take());
    if (turn == Turn::blocks) return;
    // A strand that is ready alone would have the next turn anyway.
    if (turn == Turn::steps && mpi_.strands.any_ready()) return mpi_.strands.make_ready(id);
  }
}

[[gnu::always_inline]] inline Turn Job::execute(Strand& strand, Op op) {
  if (op == Op::done) return strand.schedule ? collectives_.next_step(strand) : next_action(strand);
  if (op == Op::wait) return waiting_.wait(strand);
  return op == Op::idle ? Turn::steps : execute_rare(strand, op);
}

[[gnu::noinline]] Turn Job::execute_rare(Strand& strand, Op op) {
  switch (op) {
    case Op::start: return lifecycle_.start(strand);
    case Op::linger: return lifecycle_.linger(strand);
    case Op::compute: return mpi_.strands.compute(strand, strand.flops, Busy::computing);

    case Op::pay_send: return posting_.pay_send(strand);
    case Op::pay_isend: return posting_.pay_isend(strand);
    case Op::post_send: return posting_.post_kept_send(strand);
    case Op::post_receive: return posting_.post_kept_receive(strand);
    case Op::lock_peer: return posting_.lock(strand, strand.send.envelope.destination);
    case Op::lock_own: return posting_.lock(strand, strand.rank());
    case Op::look_if_eager: return posting_.look_if_eager(strand);
    case Op::look_if_no_eager_match: return posting_.look_if_no_eager_match(strand);
    case Op::unlock_peer: return posting_.unlock(strand.send.envelope.destination);
    case Op::unlock_own: return posting_.unlock(strand.rank());

    case Op::wait_for_any: return waiting_.wait_for_any(strand);
    case Op::choose_finished: return waiting_.choose_finished(strand);
    case Op::pay_test: return waiting_.pay_test(strand);
    case Op::look_at_requests: return waiting_.look_at_requests(strand);
    case Op::conclude_test: return waiting_.conclude_test(strand);
    case Op::reset_test_delay: return waiting_.reset_test_delay();

    case Op::begin_probe: return probing_.begin_probe(strand);
    case Op::pay_probe: return probing_.pay_probe(strand);
    case Op::look_for_eager: return probing_.look_for_eager(strand);
    case Op::look_for_send: return probing_.look_for_send(strand);
    case Op::conclude_probe: return probing_.conclude_probe(strand);

    case Op::done:
    case Op::wait:
    case Op::idle: break;  // `execute` has done these
  }
  return Turn::goes_on;
}

/// A short cut for the commonest actions, which are unpacked into registers.
[[gnu::always_inline]] inline Turn Job::next_action(Strand& strand) {
  if (shows_actions_) return next_action_in_full(strand);
  Prefetcher::fetch_actions(strand);
  switch (Program::peek(strand.cursor)) {
    case ActionKind::compute: {
      const Flops flops = read_like(ActionKind::compute, strand).amount;
      return begin_computation(strand, flops);
    }
    case ActionKind::send:
    case ActionKind::isend: {
      PostCall call = sending(strand.rank(), read_like(ActionKind::send, strand));
      return begin_send(strand, call);
    }
    case ActionKind::recv:
    case ActionKind::irecv: {
      PostCall call = receiving(strand.rank(), read_like(ActionKind::recv, strand));
      return begin_receive(strand, call);
    }
    case ActionKind::wait: {
      const Slot slot = read_like(ActionKind::wait, strand).slot;
      return waiting_.begin_wait_for_one(strand, slot);
    }
    default: return next_action_in_full(strand);
  }
}

/// The result should not outlive the caller's statement: GCC then drops the stores of the fields that nobody reads.
[[gnu::always_inline]] inline Action Job::read_like(ActionKind kind, Strand& strand) {
  ++action_count_;
  Action action;
  mpi_.job.program.read_like(kind, strand.cursor, action);
  return action;
}

[[gnu::noinline]] Turn Job::next_action_in_full(Strand& strand) {
  if (mpi_.observers.any()) mpi_.observers.end_action(strand.rank());
  if (!mpi_.job.program.read(strand.cursor, action_)) return lifecycle_.next_stage(strand);
  ++action_count_;
  if (editor_ != nullptr) action_.amount = editor_->amount(strand.rank(), action_);
  if (mpi_.observers.any()) mpi_.observers.begin_action(strand.rank(), action_);
  return begin_action(strand, action_);
}

/// The handler of each kind of action. One that has no effect on time needs none.
inline Turn Job::begin_action(Strand& strand, const Action& action) {
  const Rank rank = strand.rank();
  strand.plan.follow(mpi_.plans.nothing);
  switch (action.kind) {
    case ActionKind::init: lifecycle_.note_init(rank); return Turn::goes_on;
    case ActionKind::compute: return begin_computation(strand, action.amount);
    case ActionKind::sleep: return mpi_.strands.sleep(strand, action.amount, Busy::sleeping);
    case ActionKind::send:
    case ActionKind::isend: return begin_send(strand, sending(rank, action));
    case ActionKind::recv:
    case ActionKind::irecv: return begin_receive(strand, receiving(rank, action));
    case ActionKind::send_recv: return posting_.begin_exchange(strand, send_of(rank, action), receive_of(rank, action));
    case ActionKind::wait: return waiting_.begin_wait_for_one(strand, action.slot);
    case ActionKind::wait_all: return waiting_.begin_wait_all(strand, action.requests, action.slots);
    case ActionKind::collective: return collectives_.begin(strand, action);
    case ActionKind::icollective: return collectives_.begin_in_background(strand, action);
    default: return is_choice(action.kind) ? waiting_.begin_choice(strand, action) : Turn::goes_on;
  }
}

/// The idle steps of the plan only let others go first.
[[gnu::always_inline]] inline Turn Job::begin_computation(Strand& strand, Flops flops) {
  strand.plan.follow(mpi_.plans.nothing);
  if (!simulates_computation_) return Turn::goes_on;
  if (!mpi_.strands.any_ready()) return mpi_.strands.compute(strand, flops, Busy::computing);
  strand.flops = flops;
  return strand.plan.follow(mpi_.plans.compute);
}

[[gnu::always_inline]] inline Turn Job::begin_send(Strand& strand, const PostCall& call) {
  prefetcher_.fetch_path(call.post.envelope);
  return posting_.begin_send(strand, call.post, call.use);
}

[[gnu::always_inline]] inline Turn Job::begin_receive(Strand& strand, const PostCall& call) {
  if (call.lacks_size && call.post.envelope.source != null_process) [[unlikely]]
    return probing_.begin(strand, call.post.copy(), {call.use.kind, call.use.claimed, call.use.lane, call.use.slot});
  prefetcher_.fetch_path(call.post.envelope);
  return posting_.begin_receive(strand, call.post, call.use);
}

void Job::deliver(Connections& connections, std::uint32_t event) {
  for (const auto& [message, arrives] : connections.handle(Connections::EventId{event})) {
    if (arrives) note_arrival(message);
    waiting_.complete_side(message, arrives ? Role::receiver : Role::sender);
  }
}

void Job::check_host(const Timeline& failure) const {
  const JobContext& job = mpi_.job;
  for (Rank rank = 0; rank < job.program.rank_count(); ++rank) {
    if (job.placement[rank] != failure.host || lifecycle_.has_exited(rank)) continue;
    throw ReplayFailure(
        {.where = failure.where,
         .message = fmt::format("host '{}' failed at {:.6f} s, before its rank {} had ended",
                                job.platform.name_of(failure.host), job.engine.now(), rank),
         .remedy = "a replay cannot survive a failure: remove the host's state_file, or use other hosts"});
  }
}

Diagnostic Job::describe_deadlock() {
  const Program& program = mpi_.job.program;
  Standstill standstill{.now = mpi_.job.engine.now(), .unmatched = mpi_.mailboxes.unmatched()};
  for (Rank rank = 0; rank < program.rank_count(); ++rank) {
    const Strand& strand = mpi_.strands[strand_of(rank)];
    standstill.ranks.push_back({.line = strand.cursor.line, .ended = lifecycle_.is_finalizing(rank)});
    if (probing_.is_probing(rank)) standstill.ranks.back().waits_for = OpenPost{.post = strand.receive};
  }
  // What a rank's own strand waits for says more than what its background does.
  for (const bool own : {true, false}) {
    for (const OpenPost& post : standstill.unmatched) {
      const Request& request = mpi_.messages[post.request];
      if (!waiting_.is_waited_for(request)) continue;
      const Strand& strand = mpi_.strands[request.owner];
      std::optional<OpenPost>& waits_for = standstill.ranks[strand.rank()].waits_for;
      if (strand.in_foreground == own && !waits_for) waits_for = post;
    }
  }
  return mpr::describe_deadlock(program, standstill);
}

ReplayResult Job::result() const {
  const Lifecycle::Finish& finish = lifecycle_.last_finish();
  ReplayResult result{.simulated_time = finish.since_init,
                      .last_rank = finish.rank,
                      .finished_at = finish.time,
                      .progress = progress()};
  if (!has_ended()) return result;
  if (auto warning = describe_unreceived(mpi_.job.program, mpi_.mailboxes.unmatched())) result.warnings = {*warning};
  return result;
}

}  // namespace mpr
