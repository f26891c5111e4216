#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/cluster/topology.h"
#include "platform/platform_builder.h"

namespace mpr {

/// What a <cluster> says. The batches give figures only: the topology gives their counts.
struct Cluster {
  std::string id;
  NameSeries names;
  std::shared_ptr<const Topology> topology;
  HostBatch host;
  std::vector<Assignment> properties;
  LinkBatch cable;
  bool split_duplex = true;
  std::optional<LinkBatch> backbone;
  std::optional<LinkBatch> loopback;
  std::optional<LinkBatch> limiter;
};

/// Fills an empty zone with the cluster's hosts, links and routing. Returns the first host.
HostId add_cluster(Cluster cluster, ZoneId zone, PlatformBuilder& builder);

}  // namespace mpr
