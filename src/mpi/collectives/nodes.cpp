#include "mpi/collectives/nodes.h"

#include <algorithm>
#include <unordered_map>

#include "mpi/collectives/algorithms.h"
#include "mpi/collectives/patterns.h"

namespace mpr::coll {
namespace {

/// Each member's leader; each node's size; whether those are all alike; whether each node's members are consecutive.
Schedule exchange_facts(Call call) {
  const Call one_integer = call.rooted_at(0).carrying(1, 4);
  const Team node = call.nodes->node_of(call.rank);
  co_yield shifts(one_integer);
  if (node.rank == 0) co_yield among(call.nodes->leaders_for(call.rank), shifts, one_integer);
  co_yield among(node, bcast::scatter_ring, one_integer);
  co_yield allreduce::standard(one_integer);
}

}  // namespace

void Nodes::group() {
  if (!nodes_.empty()) return;
  std::unordered_map<HostId, Rank> numbers;
  for (Rank member = 0; const Rank world_rank : members_) {
    const HostId host = is_part() ? HostId{} : placement_[static_cast<std::size_t>(world_rank)];
    const auto [entry, is_new] = numbers.try_emplace(host, static_cast<Rank>(nodes_.size()));
    if (is_new) {
      nodes_.emplace_back();
      leaders_.push_back(member);
    }
    nodes_[static_cast<std::size_t>(entry->second)].push_back(member++);
    node_number_.push_back(entry->second);
  }
  const std::size_t size = nodes_.front().size();
  if (std::ranges::all_of(nodes_, [size](const auto& node) { return node.size() == size; })) {
    common_size_ = static_cast<Rank>(size);
  }
  are_consecutive_ = std::ranges::is_sorted(node_number_);
  for (const std::vector<Rank>& node : nodes_) parts_.emplace_back(node);
  told_.resize(members_.size());
}

bool Nodes::is_news_to(Rank member) {
  const auto index = static_cast<std::size_t>(member);
  if (told_[index]) return false;
  told_[index] = true;
  return true;
}

Team Nodes::node_of(Rank member) {
  const auto number = static_cast<std::size_t>(leaders_for(member).rank);
  const std::vector<Rank>& node = nodes_[number];
  return {node, static_cast<Rank>(std::ranges::lower_bound(node, member) - node.begin()), &parts_[number]};
}

Schedule discover_nodes(Call call) {
  call.nodes->group();
  return call.blocks_caller && call.nodes->is_news_to(call.rank) ? exchange_facts(call) : nothing();
}

bool knows_nodes(const Call& call) {
  call.nodes->group();
  return !call.blocks_caller || call.nodes->is_known_to(call.rank);
}

Schedule among(Team team, Algorithm algorithm, Call call, Rank root) {
  call.size = static_cast<Rank>(team.members.size());
  call.rank = team.rank;
  call.root = root;
  call.nodes = team.nodes;
  Schedule inner = algorithm(call);
  while (const Step* next = inner.next()) {
    Step step = *next;
    step.is_block = false;  // not all members take part
    step.peer = team.members[static_cast<std::size_t>(step.peer)];
    step.source = team.members[static_cast<std::size_t>(step.source)];
    co_yield step;
  }
}

}  // namespace mpr::coll
