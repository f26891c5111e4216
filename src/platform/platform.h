#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.h"
#include "base/units.h"
#include "settings/settings.h"

namespace mpr {

enum class HostId : std::uint32_t {};
/// One direction of a split-duplex link is a link of its own.
enum class LinkId : std::uint32_t {};
enum class RouterId : std::uint32_t {};
enum class ZoneId : std::uint32_t {};

/// The id that lies `offset` after `first`.
template <class Id>
constexpr Id nth(Id first, std::uint64_t offset) {
  return static_cast<Id>(index_of(first) + offset);
}

struct Host {
  double speed = 0;  ///< Flop/s of one core.
  int cores = 1;
  std::uint32_t pstate = 0;
};

struct Link {
  double bandwidth = 0;  ///< Bytes/s.
  Seconds latency = 0;
  bool fatpipe = false;

  bool operator==(const Link&) const = default;
};

struct Route {
  std::vector<LinkId> links;  ///< In travel order; a link may come more than once.
  Seconds extra_latency = 0;  ///< The Vivaldi term, which belongs to no link.
};

/// How one quantity of a host or a link changes over time.
struct Timeline {
  enum class Kind : std::uint8_t { host_speed_factor, host_state, link_bandwidth, link_latency, link_state };
  struct Point {
    Seconds time = 0;
    double value = 0;  ///< For a state, 0 is off.
  };

  Kind kind = Kind::host_speed_factor;
  HostId host = none<HostId>;
  LinkId link = none<LinkId>;
  std::vector<Point> points;      ///< Not empty, in time order.
  std::optional<Seconds> period;  ///< Above 0, and no less than the last time: the points repeat.
  SourceLine where;
};

struct PlatformFactors {
  double bandwidth = 1;
  double latency = 1;
  double speed = 1;
};

/// Hosts with consecutive ids and the same figures.
struct HostBatch {
  std::uint32_t count = 1;
  Figure speed;
  int cores = 1;
  std::uint32_t pstate = 0;
  std::vector<Figure> pstates;      ///< The speed of each, if there are several.
  bool has_declared_pstate = true;  ///< Not one that a what-if chose.

  void scale_speed(double factor);
};

/// Links with consecutive ids and the same figures.
struct LinkBatch {
  std::uint32_t count = 1;
  Figure bandwidth;
  Figure latency;
  bool fatpipe = false;
  std::uint32_t lanes = 1;  ///< Multiplies the bandwidth.
};

/// All that PlatformFactors can change, as the file gives it.
struct PlatformFigures {
  std::vector<HostBatch> hosts;
  std::vector<LinkBatch> links;
  std::vector<Timeline> timelines;
  double distance_factor = 1;  ///< On Route::extra_latency.
};

struct Layout;

/// Hosts, links and the routes between hosts. Immutable, so that replays on many threads can share it.
class Platform {
 public:
  Platform(std::shared_ptr<const Layout> layout, PlatformFigures figures);

  /// In order of declaration; never empty.
  const IdVector<HostId, Host>& hosts() const { return hosts_; }
  /// In order of declaration. The last is the implicit loopback, which every platform has.
  const IdVector<LinkId, Link>& links() const { return links_; }
  std::span<const Timeline> timelines() const { return figures_.timelines; }

  std::string name_of(HostId host) const;
  std::string name_of(LinkId link) const;
  std::optional<HostId> find_host(std::string_view name) const;
  /// Null if the host has no such <prop>.
  const Assignment* property(HostId host, std::string_view key) const;

  /// Replaces `route`, reusing its memory. Leaves it empty where a Full zone declares none; throws Error where
  /// a zone cannot route.
  void find_route(HostId source, HostId destination, Route& route) const;

  /// The platform that a file with all those figures multiplied would describe.
  Platform scaled(const PlatformFactors& factors) const;
  const PlatformFigures& figures() const { return figures_; }
  /// The same hosts, links and routes, with other figures.
  Platform with(PlatformFigures figures) const { return {layout_, std::move(figures)}; }
  /// Every file that was read: the platform, then its includes and profiles.
  std::span<const std::string> files() const;
  /// The zones, and how the hosts were declared.
  const Layout& layout() const { return *layout_; }

 private:
  std::shared_ptr<const Layout> layout_;
  PlatformFigures figures_;
  IdVector<HostId, Host> hosts_;
  IdVector<LinkId, Link> links_;
};

}  // namespace mpr
