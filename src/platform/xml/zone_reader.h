#pragma once

#include <array>
#include <map>

#include "platform/cluster/topology.h"
#include "platform/platform_builder.h"
#include "platform/xml/element.h"
#include "platform/xml/profile_reader.h"

namespace mpr {

/// What the zones and clusters of one file add to.
struct PlatformDraft {
  PlatformBuilder& builder;
  ProfileReader profiles{builder};
  ClusterTally tally;
  std::map<Place, std::array<double, 3>> coordinates;
};

void read_zone(const Element& element, ZoneId parent, PlatformDraft& draft);
void read_cluster(const Element& element, ZoneId parent, PlatformDraft& draft);
/// The names of a <cluster> or a <cabinet>.
NameSeries read_host_names(const Element& element, const PlatformBuilder& builder);

}  // namespace mpr
