#pragma once

#include <cstdint>
#include <limits>

#include "base/types.h"
#include "engine/activity.h"
#include "engine/heap.h"
#include "engine/share_row.h"
#include "engine/short_lists.h"

/// The records of FairShare. docs/solver.md explains how they work together.
///
/// A flow's *level* is its share times its penalty, which max-min fairness makes equal among the flows that one
/// resource holds back. Work is kept in levels times seconds, and a `weight` is the load that one level causes.
namespace mpr::share {

enum class FlowId : std::uint32_t {};
/// `no_group` has a record, of unbounded level, so that looking up a level takes no branch.
enum class GroupId : std::uint32_t { no_group = 0 };
enum class BundleId : std::uint32_t {};

/// Loads that differ by less than this part of the capacity are equal but for rounding.
inline constexpr double rounding = 0x1p-43;
/// Rooms are kept up by additions, whose rounding errors pile up until the next recount, but stay below this part.
inline constexpr double drift = 1e-9;

/// One flow's use of one resource, as the flow sees it.
struct Hop {
  ResourceId resource;
  std::uint32_t position;  ///< Among the resource's users.
};

/// The same, as the resource sees it.
struct User {
  FlowId flow;
  std::uint32_t hop;  ///< Among the hops of all flows.
};

/// A link. A large group reserves a *ceiling* on its members' resources, and does not tell them when its level moves
/// below that. A resource where the ceilings do not fit is *watched*, and hears of every change.
struct alignas(cache_line) Resource {
  /// The capacity that the flows outside its group leave: at their levels if it is watched, else at their ceilings.
  double room = 0;
  double highest_foreign = 0;  ///< While watched, no flow outside its group has a higher level.
  /// It becomes dirty if a change leaves less room than this. With a group any does, and once it is dirty none.
  double alarm_below = 0;
  double capacity = 0;
  Buffer<User> users;
  GroupId group = GroupId::no_group;  ///< The flows that it holds back.
  bool watched = false;
  bool waits = false;         ///< It is dirty, but a tolerance lets its repair wait.
  bool needs_review = false;  ///< It waits, and its load has changed at this instant.

  bool is_dirty() const { return alarm_below < std::numeric_limits<double>::lowest(); }
};

struct alignas(cache_line) Flow {
  enum class State : std::uint8_t {
    unused,
    prepared,   ///< Takes no share yet.
    in_matrix,  ///< The ShareMatrix has its level and its work.
    unsettled,  ///< At its cap for now, within a repair that may yet move it.
    capped,     ///< At its cap, and in the heap of such flows.
    member,     ///< At the level of the group of one of its resources: its home.
  };

  double cap = 0;                   ///< The level that it would reach alone.
  double scale = 0;                 ///< The share that one level gives it; for a bundle, all its twins.
  const double* weights = nullptr;  ///< For each hop, the load that a unit of its share causes. Many flows share them.
  double work = 0;                  ///< What is left, while prepared or unsettled. Otherwise its key tells.
  Activity activity;                ///< A bundle has the number of its record as the token.
  ListPlace hops;
  std::uint32_t home_hop = 0;  ///< Within `hops`, while it is a member.
  float whole_work = 0;        ///< As prepared; for a bundle, the least among its twins.
  State state = State::unused;
  bool is_bundle = false;  ///< If so, its `work` is that of the twin that ends first.

  double weight_at(std::uint32_t hop) const { return weights[hop] * scale; }
  BundleId bundle() const { return BundleId{activity.token}; }
};

/// *Twins* are flows with the same hops, penalty and cap, which therefore always have the same share. A bundle stands
/// for several as one flow, with the sum of their weights.
struct Bundle {
  Heap<Activity> twins;  ///< By the reading of `clock` at which each ends.
  double clock = 0;      ///< The work that one twin has got done, up to `clock_time`.
  Seconds clock_time = 0;
  double twin_scale = 0;
};

/// The flows that one resource holds back: its members.
struct alignas(cache_line) Group {
  static constexpr double not_known = -1;

  double level = unbounded;
  double ceiling = unbounded;  ///< The level that unwatched resources count with. A small group's is its level.
  double clock = 0;            ///< The integral of the level over time, up to `clock_time`.
  Seconds clock_time = 0;
  double home_weight = 0;        ///< Of the members, on the resource itself.
  double first_end = unbounded;  ///< The lowest reading among `members`, or not known while it is stale.
  /// With the reading of `clock` at which each ends.
  Heap<FlowId> members;
  double lowest_cap = unbounded;  ///< No member has a lower one.
  ResourceId home{};
  bool stale = false;  ///< Its due time is out of date.
  bool large = false;
  bool ordered = false;             ///< Its members are a heap, as those of a large group are once one has ended.
  std::uint32_t level_changes = 0;  ///< Since it had enough members for a row, or since the last review of that.
  Row row;                          ///< If it is large: its members on the other watched resources.

  double clock_at(Seconds time) const { return clock + level * (time - clock_time); }
  Seconds time_of(double reading) const { return clock_time + (reading - clock) / level; }
};

/// Under a tolerance: the time that the flows of a crowded resource may gain or lose while its repair waits.
struct Allowance {
  Seconds granted = 0;
  Seconds spent = 0;  ///< In the present wait, up to `time`.
  Seconds time = 0;
  double rate = 0;          ///< Of spending.
  bool is_overdue = false;  ///< The wait is over, and the repair is yet to come.
};

static_assert(sizeof(Resource) == cache_line && sizeof(Flow) == cache_line && sizeof(Group) == 2 * cache_line);

}  // namespace mpr::share
