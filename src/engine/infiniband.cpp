#include "engine/infiniband.h"

#include <algorithm>
#include <unordered_set>

namespace mpr {

std::vector<Infiniband::Slowdown> Infiniband::add(FlowId flow, HostId source, HostId destination) {
  if (source == destination) return {};
  nodes_[source].outgoing.push_back({flow, destination});
  ++nodes_[destination].incoming;
  ++nodes_[destination].incoming_from[source];
  return around(source);
}

std::vector<Infiniband::Slowdown> Infiniband::remove(FlowId flow, HostId source, HostId destination) {
  if (source == destination) return {};
  std::erase_if(nodes_[source].outgoing, [flow](const Outgoing& outgoing) { return outgoing.flow == flow; });
  Node& receiver = nodes_[destination];
  --receiver.incoming;
  if (--receiver.incoming_from[source] == 0) receiver.incoming_from.erase(source);
  return around(source);
}

/// As in SimGrid, all hosts that flows still connect to the source are brought up to date, and no others. So when a
/// source's last flow to a host ends, the other senders to that host may stay slow until a later event reaches them.
std::vector<Infiniband::Slowdown> Infiniband::around(HostId source) {
  std::vector<Slowdown> slowdowns;
  std::vector<HostId> reached = {source};
  std::unordered_set<HostId> seen = {source};
  const auto reach = [&](HostId host) {
    if (seen.insert(host).second) reached.push_back(host);
  };
  while (!reached.empty()) {
    const HostId host = reached.back();
    reached.pop_back();
    add_slowdowns(host, slowdowns);
    for (const Outgoing& flow : nodes_[host].outgoing) reach(flow.destination);
    for (const auto& [sender, count] : nodes_[host].incoming_from) reach(sender);
  }
  return slowdowns;
}

void Infiniband::add_slowdowns(HostId source, std::vector<Slowdown>& slowdowns) {
  const auto [per_incoming, per_outgoing, crowding] = penalties_;
  const std::vector<Outgoing>& outgoing = nodes_[source].outgoing;
  double sending = outgoing.size() == 1 ? 1 : 0;
  if (outgoing.size() > 1) {
    for (const Outgoing& flow : outgoing) {
      const double crowd = nodes_[flow.destination].incoming > 2 ? crowding : 1;
      sending = std::max(sending, static_cast<double>(outgoing.size()) * per_outgoing * crowd);
    }
  }
  for (const Outgoing& flow : outgoing) {
    Node& receiver = nodes_[flow.destination];
    const auto senders = static_cast<double>(receiver.incoming_from.size());
    const double receiving = receiver.incoming == 1 ? 1 : receiver.incoming_from[source] * per_incoming * senders;
    slowdowns.push_back({flow.flow, std::max(sending, receiving)});
  }
}

}  // namespace mpr
