// Algorithms with one phase within each node and another among the nodes' leaders.

#include "mpi/collectives/two_level.h"

#include <vector>

#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/arithmetic.h"
#include "mpi/collectives/choices.h"
#include "mpi/collectives/nodes.h"
#include "mpi/collectives/patterns.h"
#include "mpi/collectives/trees.h"

namespace mpr::coll {
namespace {

/// Runs an algorithm from `first` among `number` members that lie `stride` apart. It must have no exchanges.
Schedule strided(Algorithm algorithm, Call call, Rank first, Rank stride, Rank number) {
  call.size = number;
  call.rank = (call.rank - first) / stride;
  call.root = 0;
  Schedule inner = algorithm(call);
  while (const Step* next = inner.next()) {
    Step step = *next;
    step.is_block = false;  // not all members take part
    step.peer = first + step.peer * stride;
    co_yield step;
  }
}

// Like SimGrid, these two take a node to be a run of `cores` consecutive members, whatever the placement.
Schedule binomials_up(Call call, Rank cores) {
  constexpr Algorithm up = [](Call part) { return whole_message_up(binomial_tree(part), part.out.bytes()); };
  const Rank leader = call.rank - call.rank % cores;
  co_yield strided(up, call, leader, 1, cores);
  if (call.rank == leader) co_yield strided(up, call, 0, cores, call.size / cores);
}

Schedule binomials_down(Call call, Rank cores) {
  const Rank leader = call.rank - call.rank % cores;
  if (call.rank == leader) co_yield strided(bcast::binomial, call, 0, cores, call.size / cores);
  co_yield strided(bcast::binomial, call, leader, 1, cores);
}

Schedule reduce_on_one_node(Call call) {
  if (call.out.bytes() > 2 * kib) {
    co_yield reduce::four_nomial(call);
  } else {
    co_yield reduce::linear(call.rooted_at(0));
    co_yield hand_over(call, 0, call.root);
  }
}

Rank leader_of_root(const Call& call) { return call.nodes->node_of(call.root).members.front(); }

Schedule within_node(Algorithm algorithm, const Call& call) {
  return among(call.nodes->node_of(call.rank), algorithm, call);
}

/// From or to the leader of the root's node. Nothing for members that lead no node.
Schedule across_leaders(Algorithm algorithm, const Call& call) {
  const Team leaders = call.nodes->leaders_for(call.rank);
  if (leaders.members[static_cast<std::size_t>(leaders.rank)] != call.rank) return nothing();
  return among(leaders, algorithm, call, call.nodes->leaders_for(call.root).rank);
}

/// The leaders gather or scatter one block for each member of their nodes: by `uneven` if those differ in size.
Schedule blocks_across_leaders(Algorithm even, CollectiveKind uneven, Call call) {
  const Blocks block = call.out;
  const auto blocks_of_node = [&](Rank member) {
    return block.count * std::ssize(call.nodes->node_of(member).members);
  };
  call = call.carrying(blocks_of_node(call.rank), block.unit);
  if (call.nodes->common_size()) {
    co_yield across_leaders(even, call);
    co_return;
  }
  std::vector<Count> counts;
  if (call.rank == leader_of_root(call)) {
    for (const Rank leader : call.nodes->leaders_for(call.rank).members) counts.push_back(blocks_of_node(leader));
    (uneven == CollectiveKind::gatherv ? call.in : call.out).list = counts.data();
  }
  co_yield across_leaders(call.choices->of(uneven).blocking, call);
}

Call with_all_blocks(const Call& call) { return call.carrying(call.size * call.in.count, call.in.unit); }

}  // namespace

Schedule bcast_by_levels(Call call, Algorithm within, Algorithm across) {
  co_yield discover_nodes(call);
  co_yield hand_over(call, call.root, leader_of_root(call));
  co_yield across_leaders(across, call);
  co_yield within_node(within, call);
}

Schedule reduce_by_levels(Call call, Algorithm within, Algorithm across) {
  co_yield discover_nodes(call);
  if (call.nodes->common_size() == call.size) {
    co_yield reduce_on_one_node(call);
    co_return;
  }
  co_yield within_node(within, call);
  co_yield across_leaders(across, call);
  co_yield hand_over(call, leader_of_root(call), call.root);
}

Schedule allreduce_by_levels(Call call, Algorithm within, Algorithm across) {
  co_yield discover_nodes(call);
  if (call.out.count == 0) co_return;
  co_yield within_node(within, call);
  co_yield across_leaders(across, call);
  co_yield within_node(call.choices->of(CollectiveKind::bcast).blocking, call);
}

Schedule scatter_by_levels(Call call, Algorithm within, Algorithm across) {
  co_yield discover_nodes(call);
  call = call.carrying(call.scattered().count, call.scattered().unit);
  if (call.out.count == 0) co_return;
  if (call.nodes->common_size() == call.size) {
    co_yield scatter::linear(call);
    co_return;
  }
  co_yield hand_over(with_all_blocks(call), call.root, leader_of_root(call));
  co_yield blocks_across_leaders(across, CollectiveKind::scatterv, call);
  co_yield within_node(within, call);
}

Schedule barrier::two_level(Call call) {
  co_yield discover_nodes(call);
  co_yield within_node(dissemination, call);
  co_yield across_leaders(dissemination, call);
  co_yield within_node(bcast::mpich_flat, call.carrying(1, 1));
}

Schedule bcast::two_level_binomial(Call call) {
  co_yield discover_nodes(call);
  const std::optional<Rank> cores = call.nodes->common_size();
  if (!cores) {
    co_yield mpich_flat(call);
    co_return;
  }
  co_yield hand_over(call, call.root, 0);
  co_yield binomials_down(call, *cores);
}

Schedule reduce::two_level(Call call) { return reduce_by_levels(call, mpich_flat, mpich_flat); }

Schedule allreduce::two_level(Call call) { return allreduce_by_levels(call, mpich_flat, recursive_doubling); }

Schedule allreduce::two_level_binomial(Call call) {
  co_yield discover_nodes(call);
  const Rank cores = call.nodes->common_size().value_or(1);
  co_yield binomials_up(call, cores);
  co_yield binomials_down(call, cores);
}

Schedule gather::two_level(Call call) {
  co_yield discover_nodes(call);
  call = call.carrying(call.gathered().count, call.gathered().unit);
  if (call.out.count == 0) co_return;
  co_yield within_node(binomial, call);
  co_yield blocks_across_leaders(linear, CollectiveKind::gatherv, call);
  co_yield hand_over(with_all_blocks(call), leader_of_root(call), call.root);
}

Schedule scatter::two_level_linear(Call call) { return scatter_by_levels(call, binomial, linear); }

Schedule scatter::two_level_binomial(Call call) { return scatter_by_levels(call, binomial, binomial); }

Schedule allgather::two_level(Call call) {
  co_yield discover_nodes(call);
  const std::optional<Rank> cores = call.nodes->common_size();
  if (!cores || !call.nodes->are_consecutive()) {
    co_yield mpich(call);
    co_return;
  }
  if (call.in.count == 0) co_return;
  co_yield within_node(call.choices->of(CollectiveKind::gather).blocking, call);
  co_yield across_leaders(mpich, call.carrying(*cores * call.in.count, call.in.unit));
  co_yield within_node(call.choices->of(CollectiveKind::bcast).blocking, with_all_blocks(call));
}

}  // namespace mpr::coll
