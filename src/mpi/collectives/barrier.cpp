#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/arithmetic.h"
#include "mpi/collectives/patterns.h"

namespace mpr::coll::barrier {

Schedule linear(Call call) {
  co_yield fan_in_blocking(call);
  if (call.is_root()) co_yield turn_around();
  co_yield fan_out_blocking(call);
}

Schedule single_batch(Call call) {
  if (call.is_root()) {
    for (Rank other = 1; other < call.size; ++other) {
      co_yield irecv(other, 0);
      co_yield isend(other, 0);
    }
  } else {
    co_yield isend(0, 0);
    co_yield irecv(0, 0);
  }
  co_yield wait_all();
}

Schedule double_ring(Call call) {
  for (int lap = 0; lap < 2 && call.size > 1; ++lap) {
    if (!call.is_root()) co_yield recv(call.behind(1), 0);
    co_yield send(call.ahead(1), 0);
    if (call.is_root()) co_yield recv(call.behind(1), 0);
  }
}

Schedule recursive_doubling(Call call) {
  const Rank core = power_of_two_within(call.size);
  if (call.rank >= core) {
    co_yield swap_with(call.rank - core, 0, 0);
    co_return;
  }
  const Rank guest = call.rank + core;
  if (guest < call.size) co_yield recv(guest, 0);
  for (Rank distance = 1; distance < core; distance *= 2) co_yield swap_with(call.rank ^ distance, 0, 0);
  if (guest < call.size) co_yield send(guest, 0);
}

Schedule dissemination(Call call) {
  for (Rank distance = 1; distance < call.size; distance *= 2) {
    co_yield exchange(call.ahead(distance), 0, call.behind(distance), 0);
  }
}

Schedule binomial(Call call) {
  co_yield gather::binomial(call);
  co_yield bcast::binomial(call);
}

}  // namespace mpr::coll::barrier
