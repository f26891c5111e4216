#pragma once

#include <cstdint>
#include <vector>

#include "base/types.h"
#include "engine/activity.h"
#include "engine/heap.h"

/// The records of FairShare. docs/performance.md explains how they work together.
///
/// A flow's *level* is its share times its penalty, which max-min fairness makes equal among the flows that one
/// resource holds back. Work is kept in levels times seconds, and a hop's `weight` is the load that one level causes.
namespace mpr::share {

enum class ResourceId : std::uint32_t {};
enum class FlowId : std::uint32_t {};
enum class GroupId : std::uint32_t {};
enum class HopId : std::uint32_t {};
enum class CrossingId : std::uint32_t {};

inline constexpr std::uint32_t not_queued = none<std::uint32_t>;

/// A link or a host. While the ceilings of its flows fit its capacity it cannot hold any of them back, and nothing
/// more is known of it. Otherwise it is *watched*: it has a Group, which knows its exact load.
struct Resource {
  double capacity = 0;
  double reserved = 0;  ///< The load if every flow ran at its ceiling.
  /// The hops of all its flows; when watched, only of those that run at their own cap.
  HopId direct = none<HopId>;
  GroupId group = none<GroupId>;
  bool dirty = false;
};

/// One flow's use of one resource. It is on the resource's direct list, on a crossing's list, or, if the flow is a
/// member of that very resource's group, on neither.
struct Hop {
  double weight = 0;
  ResourceId resource{};
  FlowId flow{};
  CrossingId crossing = none<CrossingId>;
  HopId previous = none<HopId>;
  HopId next = none<HopId>;
};

struct Flow {
  enum class State : std::uint8_t {
    unused,
    prepared,   ///< Takes no share yet.
    unsettled,  ///< At its cap for now, within a repair that may yet move it.
    capped,     ///< At its cap, and in the heap of such flows.
    member,     ///< At its group's level, and in that group's heap.
  };

  double cap = 0;      ///< The level that it would reach alone.
  double ceiling = 0;  ///< The level that its resources have reserved for it: from its level up to its cap.
  double work = 0;     ///< What is left, while prepared or unsettled. Otherwise its key in the heap tells.
  double penalty = 1;
  Activity activity;
  HopId first_hop{};
  GroupId group = none<GroupId>;
  std::uint32_t position = not_queued;
  std::uint32_t hop_count = 0;
  State state = State::unused;
};

/// The members of one group that cross another group's resource: an entry of a sparse matrix.
struct Crossing {
  GroupId group{};
  GroupId crossed{};
  std::uint32_t in_row = 0;
  std::uint32_t in_column = 0;
  HopId first_hop = none<HopId>;
};

struct RowEntry {
  double weight = 0;  ///< The sum over the crossing's hops.
  GroupId crossed{};
  CrossingId crossing{};
};

struct ColumnEntry {
  GroupId group{};
  CrossingId crossing{};
};

/// A watched resource, and the flows that it holds back, if any: its members.
struct Group {
  double foreign_load = 0;     ///< Of the flows that are not members.
  double highest_foreign = 0;  ///< No such flow has a higher level.
  double alarm = 0;            ///< A foreign load above this calls for a repair.
  double level = 0;
  double member_weight = 0;
  double clock = 0;  ///< The integral of the level over time, up to `clock_date`.
  Seconds clock_date = 0;
  double lowest_ceiling = unbounded;  ///< The members' ceilings lie between these two.
  double highest_ceiling = 0;
  ResourceId resource{};
  std::uint32_t position = not_queued;  ///< In the heap of groups.
  bool stale = false;                   ///< Its date in that heap is out of date.
  Heap<FlowId> members;                 ///< By the reading of `clock` at which each ends.
  std::vector<RowEntry> row;            ///< What its members cross.
  std::vector<ColumnEntry> column;      ///< Who crosses it.
};

}  // namespace mpr::share
