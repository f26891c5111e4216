// Who loads which resource in FairShare: reservations, lists of hops, and the sparse matrix of crossings.

#include <algorithm>

#include "engine/fair_share.h"

namespace mpr {

using share::Crossing;
using share::CrossingId;

void FairShare::link(HopId& head, Hop& hop) {
  const auto id = static_cast<HopId>(&hop - hops_.data());
  hop.previous = none<HopId>;
  hop.next = head;
  if (head != none<HopId>) hops_[head].previous = id;
  head = id;
}

void FairShare::unlink(HopId& head, const Hop& hop) {
  (hop.previous == none<HopId> ? head : hops_[hop.previous].next) = hop.next;
  if (hop.next != none<HopId>) hops_[hop.next].previous = hop.previous;
}

/// Puts a hop on its resource, for a flow that runs at `level` in the group `owner`, or with none at its cap.
void FairShare::attach(Hop& hop, GroupId owner, double level) {
  Resource& resource = resources_[hop.resource];
  if (resource.group == none<GroupId>) return link(resource.direct, hop);
  Group& crossed = groups_[resource.group];
  if (owner == resource.group) {
    crossed.member_weight += hop.weight;
    return raise_alarm(hop.resource);
  }
  if (owner == none<GroupId>) {
    link(resource.direct, hop);
  } else {
    hop.crossing = crossing_of(owner, resource.group);
    Crossing& crossing = crossings_[hop.crossing];
    link(crossing.first_hop, hop);
    groups_[owner].row[crossing.in_row].weight += hop.weight;
  }
  add_foreign_load(crossed, hop.weight * level, level);
}

void FairShare::detach(Hop& hop, GroupId owner, double level) {
  Resource& resource = resources_[hop.resource];
  if (resource.group == none<GroupId>) return unlink(resource.direct, hop);
  Group& crossed = groups_[resource.group];
  if (owner == resource.group) {
    crossed.member_weight = crossed.members.empty() ? 0 : crossed.member_weight - hop.weight;
    return raise_alarm(hop.resource);
  }
  if (owner == none<GroupId>) {
    unlink(resource.direct, hop);
  } else {
    Crossing& crossing = crossings_[hop.crossing];
    unlink(crossing.first_hop, hop);
    groups_[owner].row[crossing.in_row].weight -= hop.weight;
    if (crossing.first_hop == none<HopId>) erase_crossing(hop.crossing);
  }
  add_foreign_load(crossed, -hop.weight * level, 0);
}

/// Finds or makes the matrix entry. One of its row and its column is nearly always short, so no index is kept.
CrossingId FairShare::crossing_of(GroupId owner, GroupId crossed) {
  auto& row = groups_[owner].row;
  auto& column = groups_[crossed].column;
  if (row.size() < column.size()) {
    for (const share::RowEntry& entry : row) {
      if (entry.crossed == crossed) return entry.crossing;
    }
  } else {
    for (const share::ColumnEntry& entry : column) {
      if (entry.group == owner) return entry.crossing;
    }
  }
  const CrossingId id = crossings_.add({.group = owner,
                                        .crossed = crossed,
                                        .in_row = static_cast<std::uint32_t>(row.size()),
                                        .in_column = static_cast<std::uint32_t>(column.size())});
  row.push_back({.crossed = crossed, .crossing = id});
  column.push_back({.group = owner, .crossing = id});
  return id;
}

void FairShare::erase_crossing(CrossingId id) {
  const Crossing crossing = crossings_[id];
  auto& row = groups_[crossing.group].row;
  row[crossing.in_row] = row.back();
  crossings_[row.back().crossing].in_row = crossing.in_row;
  row.pop_back();
  auto& column = groups_[crossing.crossed].column;
  column[crossing.in_column] = column.back();
  crossings_[column.back().crossing].in_column = crossing.in_column;
  column.pop_back();
  crossings_.release(id);
}

/// The ceiling of the hop's flow has changed by `rise`: the resource may now need watching, or no longer.
void FairShare::reserve(const Hop& hop, double rise) {
  Resource& resource = resources_[hop.resource];
  resource.reserved += hop.weight * rise;
  if (resource.group != none<GroupId>) {
    if (rise < 0 && resource.reserved < resource.capacity * relaxed_below) raise_alarm(hop.resource);
  } else if (resource.direct == none<HopId>) {
    resource.reserved = 0;  // forgets rounding errors
  } else if (resource.reserved > resource.capacity * (1 + rounding)) {
    raise_alarm(hop.resource);
  }
}

void FairShare::watch(ResourceId id) {
  Resource& resource = resources_[id];
  resource.group = groups_.take();
  Group& group = groups_[resource.group];
  group.resource = id;
  group.foreign_load = 0;
  group.highest_foreign = 0;
  group.alarm = unbounded;
  for (HopId next = std::exchange(resource.direct, none<HopId>); next != none<HopId>;) {
    Hop& hop = hops_[next];
    next = hop.next;
    const Flow& flow = flows_[hop.flow];
    attach(hop, flow.group, level_of(flow));
  }
}

/// For a resource whose group has no members.
void FairShare::unwatch(Resource& resource) {
  const auto& column = groups_[resource.group].column;
  while (!column.empty()) {
    const CrossingId crossing = column.back().crossing;
    for (HopId next = crossings_[crossing].first_hop; next != none<HopId>;) {
      Hop& hop = hops_[next];
      next = hop.next;
      link(resource.direct, hop);
    }
    erase_crossing(crossing);
  }
  if (resource.direct == none<HopId>) resource.reserved = 0;
  groups_.release(std::exchange(resource.group, none<GroupId>));
}

void FairShare::raise_alarm(ResourceId id) {
  Resource& resource = resources_[id];
  if (std::exchange(resource.dirty, true)) return;
  if (resource.group != none<GroupId>) groups_[resource.group].alarm = unbounded;
  alarmed_.push_back(id);
}

}  // namespace mpr
