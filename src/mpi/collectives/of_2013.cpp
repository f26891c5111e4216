// The default algorithms of October 2013, where they are not today's.

#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/choices.h"
#include "mpi/collectives/patterns.h"
#include "mpi/collectives/trees.h"

namespace mpr::coll {

constexpr Rank arity_of_2013 = 4;

Schedule bcast::of_2013(Call call) {
  const Tree tree = heap_tree(call, arity_of_2013);
  if (tree.parent) co_yield recv(*tree.parent, call.in.bytes());
  for (const Rank child : tree.children) co_yield isend(child, call.out.bytes());
  co_yield wait_all();
}

// A member reports to its parent before it has heard from its children, so this holds back too few beyond one level.
Schedule barrier::of_2013(Call call) {
  const Tree tree = heap_tree(call, arity_of_2013);
  if (tree.parent) co_yield send(*tree.parent, 1);
  for (const Rank child : tree.children) co_yield irecv(child, 1);
  co_yield wait_all();
  co_yield bcast::of_2013(call.carrying(1, 1));
}

Schedule allreduce::of_2013(Call call) {
  co_yield chosen(CollectiveKind::reduce, call);
  co_yield compute();
  co_yield chosen(CollectiveKind::bcast, call);
}

Schedule alltoall::of_2013(Call call) {
  if (call.out.bytes() < 200 && call.size > 12) return alltoallv::linear(call);
  return call.out.bytes() < 3000 ? linear(call) : shifts(call);
}

}  // namespace mpr::coll
