#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "platform/routing/edge_table.h"
#include "platform/routing/routing.h"

namespace mpr {

/// routing="Full": the declared routes, and no others.
std::unique_ptr<Routing> make_full_routing(EdgeTable edges);

/// Which of several equally short paths is taken.
enum class TieRule : std::uint8_t { floyd, dijkstra };

/// routing="Floyd" and "Dijkstra": the chain of declared routes with the fewest links.
/// Throws Error if its tables could grow past `max_entries`.
std::unique_ptr<Routing> make_shortest_path_routing(EdgeTable edges, std::uint32_t member_count, TieRule rule,
                                                    std::uint64_t max_entries);

/// Members that each hang off one centre.
struct Star {
  struct Spoke {
    LinkId up = none<LinkId>;
    LinkId down = none<LinkId>;
  };

  std::vector<Spoke> spokes;  ///< By member.
  LinkId backbone = none<LinkId>;
  EdgeTable self_routes;
  /// 2013: every trip crosses the backbone, and a link that comes twice counts twice.
  bool keeps_every_link = false;
};

/// routing="Cluster".
std::unique_ptr<Routing> make_star_routing(Star star);

/// A member of a Vivaldi zone.
struct Site {
  std::array<double, 3> coordinates{};  ///< x, y and height, in milliseconds.
  Place gateway;
};

/// routing="Vivaldi": a star, plus a latency that follows from the coordinates. `sites` is by member.
std::unique_ptr<Routing> make_vivaldi_routing(Star star, std::vector<std::optional<Site>> sites);

}  // namespace mpr
