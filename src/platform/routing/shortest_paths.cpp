#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <mutex>
#include <queue>
#include <set>
#include <tuple>

#include "platform/routing/routings.h"
#include "platform/routing/trip.h"

namespace mpr {
namespace {

constexpr std::uint32_t no_edge = std::numeric_limits<std::uint32_t>::max();

struct RouteGraph {
  EdgeTable edges;
  TieRule rule = TieRule::floyd;
  /// By member: the positions of its edges to other members.
  std::vector<std::vector<std::uint32_t>> exits;
  /// By member: the order in which routes first name them, which settles Dijkstra's ties.
  std::vector<std::uint32_t> appearance;

  const Edge& edge(std::uint32_t position) const { return edges.all()[position]; }
};

/// Dijkstra's search from one member. It serves Floyd zones too, sparing them a cubic start-up and a square table.
class PathSearch {
 public:
  PathSearch(const RouteGraph& graph, std::uint32_t root)
      : graph_(graph), root_(root), arrivals_(graph.exits.size(), no_edge), costs_(graph.exits.size()) {}

  /// By member, the last edge of its path. The root's is that of its shortest round trip.
  std::vector<std::uint32_t> arrivals() && {
    leave(root_);
    while (!queue_.empty()) {
      const auto [cost, appearance, member] = queue_.top();
      queue_.pop();
      if (member != root_ && cost == costs_[member]) leave(member);
    }
    return std::move(arrivals_);
  }

 private:
  using Entry = std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>;

  std::uint64_t distance(std::uint32_t member) const { return member == root_ ? 0 : costs_[member]; }
  std::uint32_t before(std::uint32_t member) const { return graph_.edge(arrivals_[member]).from; }

  void leave(std::uint32_t member) {
    for (const std::uint32_t position : graph_.exits[member]) {
      const std::uint32_t next = graph_.edge(position).to;
      const std::uint64_t cost = distance(member) + graph_.edge(position).links.size();
      if (arrivals_[next] == no_edge || cost < costs_[next]) {
        arrivals_[next] = position;
        costs_[next] = cost;
        queue_.emplace(cost, graph_.appearance[next], next);
      } else if (cost == costs_[next] && graph_.rule == TieRule::floyd && floyd_prefers(member, before(next))) {
        arrivals_[next] = position;
      }
    }
  }

  /// Floyd-Warshall admits members as stops in order, and keeps the first of equal paths that it meets. So of two
  /// paths it keeps the one that lacks the highest member that they do not share.
  bool floyd_prefers(std::uint32_t challenger, std::uint32_t holder) const {
    std::int64_t challengers_highest = -1;
    std::int64_t holders_highest = -1;
    while (challenger != holder) {
      const bool challenger_is_further = distance(challenger) >= distance(holder);
      std::uint32_t& member = challenger_is_further ? challenger : holder;
      std::int64_t& highest = challenger_is_further ? challengers_highest : holders_highest;
      highest = std::max<std::int64_t>(highest, member);
      member = before(member);
    }
    return challengers_highest < holders_highest;
  }

  const RouteGraph& graph_;
  std::uint32_t root_;
  std::vector<std::uint32_t> arrivals_;
  std::vector<std::uint64_t> costs_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

class ShortestPathRouting : public Routing {
 public:
  explicit ShortestPathRouting(RouteGraph graph) : graph_(std::move(graph)), trees_(graph_.exits.size()) {}

  void cross(const Passage& passage, Trip& trip) const override {
    if (passage.from == passage.to && stays(passage.from, trip)) return;
    // The path is known from its end: each stretch is appended and turned round, and at last the whole.
    std::vector<LinkId>& links = trip.route().links;
    const auto turn_round_from = [&](std::size_t start) { std::ranges::reverse(std::span(links).subspan(start)); };
    const std::size_t start = links.size();
    Place goal = passage.destination;
    std::uint32_t member = passage.to;
    do {
      const std::uint32_t position = last_edge(passage.from, member);
      if (position == no_edge) trip.fail(passage, "declare routes that join them");
      const Edge& edge = graph_.edge(position);
      const std::size_t stretch = links.size();
      if (edge.from == passage.from) trip.leg(passage.source, edge.entry);
      trip.take(edge);
      trip.leg(edge.exit, goal);
      turn_round_from(stretch);
      goal = edge.entry;
      member = edge.from;
    } while (member != passage.from);
    turn_round_from(start);
  }

  /// A member with one way out, such as a host on a switch, uses the tree of that neighbour.
  std::uint32_t root_for(std::uint32_t member) const {
    return graph_.exits[member].size() == 1 ? graph_.edge(graph_.exits[member].front()).to : member;
  }

 private:
  struct Tree {
    std::once_flag grown;
    std::vector<std::uint32_t> arrivals;
  };

  std::uint32_t last_edge(std::uint32_t from, std::uint32_t to) const {
    const std::uint32_t root = root_for(from);
    if (root != from && root == to) return graph_.exits[from].front();
    Tree& tree = trees_[root];
    std::call_once(tree.grown, [&] { tree.arrivals = PathSearch(graph_, root).arrivals(); });
    return tree.arrivals[to];
  }

  /// Takes the member's route to itself, unless Floyd's rule finds a round trip with fewer links.
  bool stays(std::uint32_t member, Trip& trip) const {
    const Edge* own = graph_.edges.find(member, member);
    if (own == nullptr) {
      trip.loop_back();
      return true;
    }
    if (graph_.rule == TieRule::floyd && own->links.size() > 2 && round_trip_cost(member) < own->links.size()) {
      return false;
    }
    trip.take(*own);
    return true;
  }

  std::size_t round_trip_cost(std::uint32_t home) const {
    std::size_t cost = 0;
    std::uint32_t member = home;
    do {
      const std::uint32_t position = last_edge(home, member);
      if (position == no_edge) return std::numeric_limits<std::size_t>::max();
      cost += graph_.edge(position).links.size();
      member = graph_.edge(position).from;
    } while (member != home);
    return cost;
  }

  RouteGraph graph_;
  mutable std::vector<Tree> trees_;
};

RouteGraph make_route_graph(EdgeTable edges, std::uint32_t member_count, TieRule rule) {
  RouteGraph graph{std::move(edges), rule};
  graph.exits.resize(member_count);
  graph.appearance.resize(member_count, 0);
  std::uint32_t appeared = 0;
  for (std::uint32_t position = 0; position < graph.edges.all().size(); ++position) {
    const Edge& edge = graph.edge(position);
    for (const std::uint32_t member : {edge.from, edge.to}) {
      if (graph.appearance[member] == 0) graph.appearance[member] = ++appeared;
    }
    if (edge.from != edge.to) graph.exits[edge.from].push_back(position);
  }
  return graph;
}

}  // namespace

std::unique_ptr<Routing> make_shortest_path_routing(EdgeTable edges, std::uint32_t member_count, TieRule rule,
                                                    std::uint64_t max_entries) {
  auto routing = std::make_unique<ShortestPathRouting>(make_route_graph(std::move(edges), member_count, rule));
  std::set<std::uint32_t> roots;
  for (std::uint32_t member = 0; member < member_count; ++member) roots.insert(routing->root_for(member));
  if (roots.size() * member_count > max_entries) {
    throw Error({.message = fmt::format("the zone's {} members and {} forks would need more than {} path entries",
                                        member_count, roots.size(), max_entries),
                 .remedy = "split it into zones, or describe its regular parts with <cluster>"});
  }
  return routing;
}

}  // namespace mpr
