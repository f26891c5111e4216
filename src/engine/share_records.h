#pragma once

#include <cstdint>

#include "base/types.h"
#include "engine/activity.h"
#include "engine/buffer.h"
#include "engine/heap.h"

/// The records of FairShare. docs/performance.md explains how they work together.
///
/// A flow's *level* is its share times its penalty, which max-min fairness makes equal among the flows that one
/// resource holds back. Work is kept in levels times seconds, and a `weight` is the load that one level causes.
namespace mpr::share {

enum class ResourceId : std::uint32_t {};
enum class FlowId : std::uint32_t {};
enum class GroupId : std::uint32_t {};
enum class HopId : std::uint32_t {};

/// Levels and loads that differ by less than this part are equal but for rounding. A power of two, so that round
/// capacities keep their value through `Resource::limit`.
inline constexpr double rounding = 0x1p-40;
inline constexpr std::uint32_t not_queued = none<std::uint32_t>;

/// One flow's use of one resource, as the flow sees it.
struct Hop {
  double weight;
  ResourceId resource;
  std::uint32_t position;  ///< Among the resource's users.
};

/// The same, as the resource sees it.
struct User {
  double weight;
  FlowId flow;
  HopId hop;
};

/// What would make a resource dirty. The values let the hottest loops decide that by arithmetic.
enum class Alarm : std::uint8_t {
  raised = 0,         ///< Nothing: it is dirty already.
  if_overloaded = 1,  ///< It is watched, and has no group.
  on_any_change = 2,  ///< It has a group.
  if_overbooked = 4,  ///< It is not watched.
};

/// A link or a host. While the ceilings of its flows fit its capacity it cannot hold any of them
/// back, and is not told when their levels change. Otherwise it is *watched*.
struct Resource {
  double limit = 0;            ///< Its capacity, and a margin for rounding.
  double reserved = 0;         ///< The load if every flow ran at its ceiling.
  double load = 0;             ///< Right only while watched.
  double highest_foreign = 0;  ///< While watched, no flow outside its group has a higher level.
  double level = unbounded;    ///< Of its group.
  Buffer<User> users;
  GroupId group = none<GroupId>;  ///< The flows that it holds back, if any.
  bool watched = false;
  Alarm alarm = Alarm::if_overbooked;

  double capacity() const { return limit / (1 + rounding); }
};

struct Flow {
  enum class State : std::uint8_t {
    unused,
    prepared,   ///< Takes no share yet.
    unsettled,  ///< At its cap for now, within a repair that may yet move it.
    capped,     ///< At its cap, and in the heap of such flows.
    member,     ///< At the level of its home, and in the heap of that resource's group.
  };

  double cap = 0;      ///< The level that it would reach alone.
  double ceiling = 0;  ///< The level that its resources have reserved for it: from its level up to its cap.
  double work = 0;     ///< What is left, while prepared or unsettled. Otherwise its key in the heap tells.
  double home_weight = 0;
  Activity activity;
  HopId first_hop{};
  std::uint32_t hop_count = 0;
  std::uint32_t hop_room = 0;  ///< The hops that the record owns, and keeps for the next flow.
  std::uint32_t watched = 0;   ///< A bit for each hop, if there are at most 32: whether its resource is watched.
  std::uint32_t position = not_queued;
  State state = State::unused;
};

static_assert(sizeof(Resource) == 64 && sizeof(Flow) == 64, "each is meant to fill one cache line");

/// Some members of a group on one watched resource; with negative figures, some that have left it.
struct RowEntry {
  double weight;
  ResourceId resource;
  std::int32_t members;
};

/// The flows that one resource holds back: its members.
struct Group {
  double clock = 0;  ///< The integral of the level over time, up to `clock_date`.
  Seconds clock_date = 0;
  double home_weight = 0;             ///< Of the members, on the resource itself.
  double lowest_ceiling = unbounded;  ///< The members' ceilings lie between these two.
  double highest_ceiling = 0;
  ResourceId resource{};
  std::uint32_t position = not_queued;  ///< In the heap of groups.
  bool stale = false;                   ///< Its date in that heap is out of date.
  bool keeps_row = false;
  std::uint32_t merged = 0;  ///< How many entries the row had at its last merge.
  Heap<FlowId> members;      ///< By the reading of `clock` at which each ends.
  /// What the members weigh on each watched resource. Changes are appended, and merged when the row is next read.
  Buffer<RowEntry> row;
};

}  // namespace mpr::share
