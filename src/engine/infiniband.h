#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "engine/fair_share.h"
#include "platform/platform.h"

namespace mpr {

/// The IB model: by how much a flow's cap shrinks, given the other flows that leave its source or reach its
/// destination.
class Infiniband {
 public:
  struct Slowdown {
    FlowId flow;
    double divisor;
  };

  /// The factors for incoming flows, for outgoing flows, and for outgoing flows that meet a crowd.
  explicit Infiniband(const std::array<double, 3>& penalties) : penalties_(penalties) {}

  /// Both return the flows whose divisor may have changed.
  std::vector<Slowdown> add(FlowId flow, HostId source, HostId destination);
  std::vector<Slowdown> remove(FlowId flow, HostId source, HostId destination);

 private:
  struct Outgoing {
    FlowId flow;
    HostId destination;
  };
  struct Node {
    std::vector<Outgoing> outgoing;
    std::map<HostId, int> incoming_from;
    int incoming = 0;
  };

  std::vector<Slowdown> around(HostId source);
  void add_slowdowns(HostId source, std::vector<Slowdown>& slowdowns);

  std::array<double, 3> penalties_;
  std::unordered_map<HostId, Node> nodes_;
};

}  // namespace mpr
