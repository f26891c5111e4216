#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/arithmetic.h"
#include "mpi/collectives/choices.h"
#include "mpi/collectives/core.h"
#include "mpi/collectives/patterns.h"
#include "mpi/collectives/size_limits.h"

namespace mpr::coll::allreduce {
namespace {

/// Reduces one block a member round the ring, a slice of every block in each phase, then passes the blocks round.
Schedule ring_in_phases(Call call, Count phases) {
  limit_segments(call, (phases - 1) * call.size);
  const auto block = [&call](Rank member) { return even_part(call.out.count, call.size, member); };
  const Bytes unit = call.out.unit;
  for (Count phase = 0; phase < phases; ++phase) {
    const auto slice = [&](Rank turn) { return even_part(block(call.behind(turn)), phases, phase) * unit; };
    co_yield ring_posting_ahead(call, slice, even_part(block(0), phases, 0) * unit);
  }
  for (Rank turn = 0; turn < call.size - 1; ++turn) {
    co_yield exchange(call.ahead(1), block(call.behind(turn - 1)) * unit, call.behind(1), block(0) * unit);
  }
}

/// The vector padded to one equal block a member.
Count padded_block(const Call& call) { return divide_up(call.out.count, call.size); }

}  // namespace

Schedule standard(Call call) {
  co_yield fan_in(call);
  if (call.is_root()) co_yield turn_around();
  co_yield bcast::binomial(call);
}

Schedule reduce_bcast(Call call) {
  co_yield chosen(CollectiveKind::reduce, call);
  co_yield chosen(CollectiveKind::bcast, call);
}

Schedule recursive_doubling(Call call) {
  const Core core(call);
  const Bytes bytes = call.out.bytes();
  if (core.is_paired(call.rank)) co_yield core.fold(call.rank, bytes);
  for (Rank distance = 1; !core.sits_out(call.rank) && distance < core.size(); distance *= 2) {
    co_yield swap_with(core.member_at(core.seat_of(call.rank) ^ distance), bytes, bytes);
  }
  if (core.is_paired(call.rank)) co_yield core.unfold(call.rank, bytes);
}

Schedule rabenseifner(Call call) {
  const Core core(call);
  const auto load = [&](Range range) { return core.bytes_of(call.out, range); };
  if (core.is_paired(call.rank)) co_yield core.fold(call.rank, call.out.bytes());
  if (!core.sits_out(call.rank)) {
    co_yield halving(core, call.rank, load);
    co_yield joining_everywhere(core, call.rank, load);
  }
  if (core.is_paired(call.rank)) co_yield core.unfold(call.rank, call.out.bytes());
}

Schedule rabenseifner_by_halves(Call call) {
  const Core core(call, Core::Seated::even);
  const auto load = [&](Range range) { return core.bytes_of_halved(call.out, range); };
  if (core.is_paired(call.rank)) co_yield fold_by_halves(core, call.rank, call.out);
  if (!core.sits_out(call.rank)) {
    co_yield halving(core, call.rank, load);
    co_yield joining_everywhere(core, call.rank, load);
  }
  if (core.is_paired(call.rank)) co_yield core.unfold(call.rank, call.out.bytes());
}

Schedule rabenseifner_if_long(Call call) {
  if (call.out.count == 0) return nothing();
  return call.out.count < power_of_two_within(call.size) ? recursive_doubling(call) : rabenseifner(call);
}

Schedule halving_allgather(Call call) {
  if (!is_power_of_two(call.size)) {
    co_yield rabenseifner(call);
    co_return;
  }
  call = call.carrying(padded_block(call), call.out.unit);
  for (Rank distance = call.size / 2; distance > 0; distance /= 2) {
    co_yield swap_with(call.rank ^ distance, distance * call.out.bytes(), distance * call.out.bytes());
  }
  co_yield chosen(CollectiveKind::allgather, call);
}

Schedule alltoall_allgather(Call call) {
  // SimGrid pads a vector shorter than the communicator to that many elements a block.
  const bool is_short = 0 < call.out.count && call.out.count < call.size;
  call = call.carrying(is_short ? call.size : padded_block(call), call.out.unit);
  co_yield chosen(CollectiveKind::alltoall, call);
  co_yield chosen(CollectiveKind::allgather, call);
}

Schedule ring(Call call) {
  if (call.out.count < call.size) {
    co_yield reduce_bcast(call);
    co_return;
  }
  const Bytes block = call.out.count / call.size * call.out.unit;
  for (Rank turn = 0; turn < 2 * (call.size - 1); ++turn) {
    co_yield exchange(call.ahead(1), block, call.behind(1), block);
  }
  const Count left_over = call.out.count % call.size;
  if (left_over > 0) co_yield chosen(CollectiveKind::allreduce, call.carrying(left_over, call.out.unit));
}

Schedule one_phase_ring(Call call) { return ring_in_phases(call, 1); }

Schedule segmented_ring(Call call) {
  const Count each_phase = call.size * Segments(call.out, mib).full_count();
  if (call.out.count == 0 || call.out.count < each_phase) return ring(call);
  const bool rounds_up = call.out.count % each_phase > each_phase / 2;
  return ring_in_phases(call, call.out.count / each_phase + (rounds_up ? 1 : 0));
}

}  // namespace mpr::coll::allreduce
