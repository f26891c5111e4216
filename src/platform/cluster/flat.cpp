#include <fmt/core.h>

#include "platform/cluster/topology.h"

namespace mpr {
namespace {

class FlatTopology : public Topology {
 public:
  FlatTopology(std::string_view id, const NameSeries& hosts, bool keeps_every_link)
      : id_(id), hosts_(hosts), nodes_(shape_count(hosts.size())), keeps_every_link_(keeps_every_link) {}

  std::uint32_t node_count() const override { return nodes_; }
  std::vector<Cables> cables() const override { return {{nodes_}}; }

  std::string cable_name(std::uint32_t cable) const override {
    return fmt::format("{}_link_{}", id_, hosts_.radical(cable));
  }

  std::int64_t vertex_label(std::uint32_t vertex) const override {
    return static_cast<std::int64_t>(hosts_.radical(vertex));
  }

  void walk(std::uint32_t from, std::uint32_t to, ClusterPath path) const override {
    const std::uint32_t router = nodes_;
    const bool drops_repeats = from == to && !keeps_every_link_;
    if (from == router && drops_repeats) return;
    if (from != router) {
      path.limiter(from);
      path.up(from);
    }
    path.backbone();
    if (to == router) return;
    if (!drops_repeats || path.is_split()) path.down(to);
    if (!drops_repeats) path.limiter(to);
  }

 private:
  std::string id_;
  NameSeries hosts_;
  std::uint32_t nodes_;
  bool keeps_every_link_;
};

}  // namespace

std::unique_ptr<Topology> make_flat(std::string_view id, const NameSeries& hosts, bool keeps_every_link) {
  return std::make_unique<FlatTopology>(id, hosts, keeps_every_link);
}

}  // namespace mpr
