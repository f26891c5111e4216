#include "mpi/calls/collective_calls.h"

#include "mpi/collectives/size_limits.h"

namespace mpr {
namespace {

/// Each non-blocking collective call has a tag of its own, from here down, so that those in flight never mix.
constexpr std::int32_t first_background_tag = -10000;
constexpr std::int32_t background_tag_count = 1 << 30;

/// Algorithms do not know which line they serve.
template <class Work>
auto naming_the_line(const Program& program, const Strand& strand, Work work) {
  try {
    return work();
  } catch (const coll::Oversized& refusal) {
    Diagnostic diagnostic = refusal.diagnostic();
    diagnostic.where = program.source_line(strand.rank(), strand.cursor.line);
    throw Error(std::move(diagnostic));
  }
}

}  // namespace

CollectiveCalls::CollectiveCalls(MpiState& mpi, Posting& posting, Waiting& waiting)
    : mpi_(mpi),
      posting_(posting),
      waiting_(waiting),
      algorithms_(mpi.job.settings.collectives, mpi.job.program.communicators(), mpi.job.placement) {}

Turn CollectiveCalls::begin(Strand& strand, const Action& action) {
  strand.schedule = naming_the_line(mpi_.job.program, strand, [&] { return algorithms_.schedule(action); });
  strand.comm = action.comm;
  strand.tag = tag_of(action.collective.kind);
  strand.flops = action.amount;
  regeneration_.note_collective(strand, action);
  return strand.plan.follow(mpi_.plans.nothing);
}

/// The caller waits until the collective has made its first posts, since their overheads are the caller's.
Turn CollectiveCalls::begin_in_background(Strand& caller, const Action& action) {
  const Rank rank = caller.rank();
  const RequestId request = mpi_.messages.make_request(strand_of(rank), Request::Kind::collective);
  waiting_.add(caller, request, {.kind = RequestUse::Kind::pending, .claimed = action.claimed, .slot = action.slot});
  caller.plan.follow(mpi_.plans.nothing);
  if (mpi_.observers.any()) mpi_.observers.begin_collective(request, rank);

  Strand& strand = mpi_.strands.spawn(
      {.cursor = {.line = action.line, .rank = rank}, .holds_caller = true, .background = request}, mpi_.plans.nothing);
  begin(strand, action);
  std::int32_t& calls = background_calls_[{rank, action.comm}];
  strand.tag = first_background_tag - std::exchange(calls, (calls + 1) % background_tag_count);
  return Turn::blocks;
}

Turn CollectiveCalls::next_step(Strand& strand) {
  const Step* step = naming_the_line(mpi_.job.program, strand, [&] { return strand.schedule.next(); });
  if (step == nullptr) {
    return strand.background == none<RequestId> ? strand.plan.follow(mpi_.plans.nothing) : end_in_background(strand);
  }

  const auto in_world = [&](Rank member) {
    return strand.comm == CommId::world ? member : mpi_.job.program.communicators()[strand.comm].members[member];
  };
  const auto send_to = [&](Rank member, Bytes bytes) {
    return Post{{strand.rank(), in_world(member), strand.tag, strand.comm}, bytes, strand.cursor.line};
  };
  const auto receive_from = [&](Rank member, Bytes bytes) {
    return Post{{in_world(member), strand.rank(), strand.tag, strand.comm}, bytes, strand.cursor.line};
  };
  if (posting_.blocks().takes(strand, *step)) {
    const bool sends = step->kind == Step::Kind::isend;
    return posting_.post_block(strand, *step,
                               sends ? send_to(step->peer, step->bytes) : receive_from(step->peer, step->bytes));
  }
  const bool blocking = step->kind == Step::Kind::send || step->kind == Step::Kind::recv;
  const RequestUse use{.kind = blocking ? RequestUse::Kind::awaited : RequestUse::Kind::in_lane, .lane = step->lane};
  RequestList& lane = strand.lanes[step->lane];
  switch (step->kind) {
    case Step::Kind::send:
    case Step::Kind::isend: return posting_.begin_send(strand, send_to(step->peer, step->bytes), use);
    case Step::Kind::recv:
    case Step::Kind::irecv: return posting_.begin_receive(strand, receive_from(step->peer, step->bytes), use);
    case Step::Kind::exchange:
      return posting_.begin_exchange(strand, send_to(step->peer, step->bytes),
                                     receive_from(step->source, step->source_bytes));
    case Step::Kind::compute: mpi_.strands.release_caller(strand); return strand.plan.follow(mpi_.plans.compute);
    case Step::Kind::turn_around: return regeneration_.turn_around(strand);
    case Step::Kind::wait:
      if (!lane.empty()) waiting_.await(strand, mpi_.messages.pop(lane));
      break;
    case Step::Kind::wait_all:
      while (!lane.empty()) waiting_.await(strand, mpi_.messages.pop(lane));
      break;
  }
  return waiting_.begin_wait(strand);
}

Turn CollectiveCalls::end_in_background(Strand& strand) {
  mpi_.strands.release_caller(strand);
  waiting_.complete(strand.background, mpi_.messages[strand.background]);
  mpi_.strands.retire(strand);
  return Turn::blocks;
}

}  // namespace mpr
