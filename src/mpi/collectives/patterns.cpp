#include "mpi/collectives/patterns.h"

#include "mpi/collectives/arithmetic.h"

namespace mpr::coll {
namespace {

Schedule only(Step step) { co_yield step; }

Schedule batch_of_one(Step step) {
  co_yield step;
  co_yield wait_all();
}

Schedule receive_from_all(Call call) {
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank) co_yield irecv(other, call.in.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule send_to_all(Call call) {
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank) co_yield isend(other, call.out.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule xor_partners(Call call) {
  for (Rank i = 1; i < call.size; ++i) {
    const Rank partner = call.rank ^ i;
    co_yield swap_with(partner, call.out.bytes_of(partner), call.in.bytes_of(partner));
  }
}

}  // namespace

Schedule nothing() { co_return; }

Schedule hand_over(Call call, Rank from, Rank to) {
  if (from == to || (call.rank != from && call.rank != to)) return nothing();
  return only(call.rank == from ? send(to, call.out.bytes()) : recv(from, call.in.bytes()));
}

Schedule fan_in(Call call) {
  return call.is_root() ? receive_from_all(call) : batch_of_one(isend(call.root, call.out.bytes()));
}

Schedule fan_out(Call call) {
  return call.is_root() ? send_to_all(call) : batch_of_one(irecv(call.root, call.in.bytes()));
}

Schedule fan_in_blocking(Call call) {
  return call.is_root() ? receive_from_all(call) : only(send(call.root, call.out.bytes()));
}

Schedule fan_out_blocking(Call call) {
  return call.is_root() ? send_to_all(call) : only(recv(call.root, call.in.bytes()));
}

Schedule all_pairs(Call call) {
  for (Rank other = 0; other < call.size; ++other) {
    if (other == call.rank) continue;
    co_yield isend(other, call.out.bytes_of(other));
    co_yield irecv(other, call.in.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule shifts(Call call) {
  for (Rank distance = 1; distance < call.size; ++distance) {
    const Rank to = call.ahead(distance);
    const Rank from = call.behind(distance);
    co_yield exchange(to, call.out.bytes_of(to), from, call.in.bytes_of(from));
  }
}

Schedule pairwise(Call call) { return is_power_of_two(call.size) ? xor_partners(call) : shifts(call); }

}  // namespace mpr::coll
