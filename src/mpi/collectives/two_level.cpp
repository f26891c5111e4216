// Algorithms with one phase within each node and another among the nodes' leaders.

#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/arithmetic.h"
#include "mpi/collectives/choices.h"
#include "mpi/collectives/nodes.h"
#include "mpi/collectives/patterns.h"

namespace mpr::coll {
namespace {

/// A binomial broadcast from `first` among `number` members that lie `stride` apart.
Schedule strided_binomial(Call call, Rank first, Rank stride, Rank number) {
  call.size = number;
  call.rank = (call.rank - first) / stride;
  call.root = 0;
  Schedule inner = bcast::binomial(call);
  while (const Step* next = inner.next()) {
    Step step = *next;
    step.peer = first + step.peer * stride;
    co_yield step;
  }
}

Schedule reduce_on_one_node(Call call) {
  if (call.out.bytes() > 2 * kib) {
    co_yield reduce::four_nomial(call);
  } else {
    co_yield reduce::linear(call.rooted_at(0));
    co_yield hand_over(call, 0, call.root);
  }
}

}  // namespace

Schedule barrier::two_level(Call call) {
  co_yield discover_nodes(call);
  const Team node = call.nodes->node_of(call.rank);
  co_yield among(node, dissemination, call);
  if (node.rank == 0) co_yield among(call.nodes->leaders_for(call.rank), dissemination, call);
  co_yield among(node, bcast::mpich_flat, call.carrying(1, 1));
}

// Like SimGrid, this takes a node to be a run of consecutive members, whatever the placement.
Schedule bcast::two_level_binomial(Call call) {
  co_yield discover_nodes(call);
  const std::optional<Rank> cores = call.nodes->common_size();
  if (!cores) {
    co_yield mpich_flat(call);
    co_return;
  }
  const Rank leader = call.rank - call.rank % *cores;
  co_yield hand_over(call, call.root, 0);
  if (call.rank == leader) co_yield strided_binomial(call, 0, *cores, call.size / *cores);
  co_yield strided_binomial(call, leader, 1, *cores);
}

Schedule reduce::two_level(Call call) {
  co_yield discover_nodes(call);
  if (call.nodes->common_size() == call.size) {
    co_yield reduce_on_one_node(call);
    co_return;
  }
  const Team node = call.nodes->node_of(call.rank);
  co_yield among(node, mpich_flat, call);
  if (node.rank == 0) {
    co_yield among(call.nodes->leaders_for(call.rank), mpich_flat, call, call.nodes->leaders_for(call.root).rank);
  }
  co_yield hand_over(call, call.nodes->node_of(call.root).members.front(), call.root);
}

Schedule allreduce::two_level(Call call) {
  co_yield discover_nodes(call);
  if (call.out.count == 0) co_return;
  const Team node = call.nodes->node_of(call.rank);
  co_yield among(node, mpich_flat, call);
  if (node.rank == 0) co_yield among(call.nodes->leaders_for(call.rank), recursive_doubling, call);
  co_yield among(node, call.choices->of(CollectiveKind::bcast).blocking, call);
}

}  // namespace mpr::coll
