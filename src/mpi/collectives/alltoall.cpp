#include <algorithm>

#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/patterns.h"
#include "mpi/collectives/size_limits.h"

namespace mpr::coll {
namespace {

/// Batches of four distances each, from `first_distance` on. Distance 0 is a real message to oneself.
Schedule four_at_a_time(Call call, Rank first_distance) {
  for (Rank first = first_distance, last = 4; first < call.size; first = last, last += 4) {
    for (Rank distance = first; distance < std::min(last, call.size); ++distance) {
      co_yield irecv(call.ahead(distance), call.in.bytes_of(call.ahead(distance)));
    }
    for (Rank distance = first; distance < std::min(last, call.size); ++distance) {
      co_yield isend(call.behind(distance), call.out.bytes_of(call.behind(distance)));
    }
    co_yield wait_all();
  }
}

/// One batch: the receives, then the sends.
Schedule in_member_order(Call call, bool skips_empty) {
  const auto post = [&](Step step) { return skips_empty ? step : block_of(call.rank, step); };
  const Count least = skips_empty ? 1 : 0;
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank && call.in.count_of(other) >= least) co_yield post(irecv(other, call.in.bytes_of(other)));
  }
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank && call.out.count_of(other) >= least) co_yield post(isend(other, call.out.bytes_of(other)));
  }
  co_yield wait_all();
}

}  // namespace

Schedule alltoall::linear(Call call) {
  for (Rank distance = 1; distance < call.size; ++distance)
    co_yield block_of(call.rank, irecv(call.ahead(distance), call.in.bytes()));
  for (Rank distance = 1; distance < call.size; ++distance)
    co_yield block_of(call.rank, isend(call.behind(distance), call.out.bytes()));
  co_yield wait_all();
}

Schedule alltoall::bruck(Call call) {
  for (Rank bit = 1; bit < call.size; bit *= 2) {
    const Rank with_bit_set = call.size / (2 * bit) * bit + std::max(call.size % (2 * bit) - bit, 0);
    co_yield exchange(call.ahead(bit), with_bit_set * call.out.bytes(), call.behind(bit),
                      with_bit_set * call.in.bytes());
  }
}

Schedule alltoall::recursive_doubling(Call call) {
  limit_block(call, call.size * call.out.bytes());
  return allgather::recursive_doubling(call.carrying(call.size * call.out.count, call.out.unit));
}

Schedule alltoall::throttled(Call call) { return call.in.count == 0 ? nothing() : four_at_a_time(call, 0); }

Schedule alltoallv::linear(Call call) { return in_member_order(call, false); }

Schedule alltoallv::throttled(Call call) { return four_at_a_time(call, 1); }

Schedule alltoallv::of_2013(Call call) { return in_member_order(call, true); }

}  // namespace mpr::coll
