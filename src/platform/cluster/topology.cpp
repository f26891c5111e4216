#include "platform/cluster/topology.h"

#include <fmt/core.h>

#include "base/words.h"
#include "platform/platform_limits.h"

namespace mpr {

std::int64_t Topology::vertex_label(std::uint32_t vertex) const {
  // Switches count down from twice the number of nodes; where they would reach the nodes' labels, from -1.
  const std::int64_t nodes = node_count();
  if (vertex < nodes) return vertex;
  return vertex < 2 * nodes ? 3 * nodes - 1 - vertex : 2 * nodes - 1 - vertex;
}

std::vector<std::vector<std::uint32_t>> parse_shape(std::string_view parameters) {
  std::vector<std::vector<std::uint32_t>> lists;
  for (const std::string_view text : split_list(parameters, ';')) {
    std::vector<std::uint32_t>& list = lists.emplace_back();
    for (const std::string_view item : split_list(text, ',')) {
      const auto count = parse_digits(item);
      if (!count || *count == 0) return {};
      list.push_back(shape_count(*count));
    }
    if (list.empty()) return {};
    if (list.size() > max_topology_levels) {
      throw Error({.message = fmt::format("the topology has more than {} levels or dimensions", max_topology_levels),
                   .remedy = "leave out those of size 1"});
    }
  }
  return lists;
}

void refuse_shape(std::string_view parameters, std::string_view form) {
  throw Error({.message = fmt::format("topo_parameters=\"{}\" does not describe this topology", parameters),
               .remedy = fmt::format("write whole numbers above 0, as {}", form)});
}

std::uint32_t shape_count(std::uint64_t count) {
  constexpr std::uint64_t limit = PlatformLimits{}.links;
  if (count > limit) {
    throw Error({.message = fmt::format("the topology has more than {} nodes, switches or cables", limit),
                 .remedy = "look for a slip in topo_parameters"});
  }
  return static_cast<std::uint32_t>(count);
}

}  // namespace mpr
