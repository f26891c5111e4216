#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/pool.h"
#include "engine/bottleneck_clock.h"
#include "engine/share_records.h"

namespace mpr {

using share::FlowId;
using share::ResourceId;

/// Shares resources among flows with weighted max-min fairness, and tells when each flow's work is done.
/// It repairs the last solution instead of solving again, so a change costs only as much as it really alters.
class FairShare {
 public:
  struct Use {
    ResourceId resource{};
    double weight = 1;
  };

  /// Shares rise in inverse proportion to `penalty`, up to `cap`.
  struct Terms {
    double penalty = 1;
    double cap = unbounded;
  };

  void reserve_resources(std::size_t count) { resources_.reserve(count); }
  ResourceId add_resource(double capacity) { return resources_.add({.capacity = capacity}); }

  /// A flow that ends once its share, over time, adds up to `work`. It uses each resource once, and takes no share
  /// until it is started.
  FlowId prepare(std::span<const Use> uses, Terms terms, double work, Activity activity);
  void start(FlowId id);
  void change_terms(FlowId id, Terms terms);
  /// Must be followed by `change_terms` for every flow that uses the resource.
  void change_capacity(ResourceId id, double capacity);

  /// Brings all shares up to date with the changes so far, and returns the date at which the next flow will end.
  Seconds settle() {
    if (!alarmed_.empty() || !unsettled_.empty() || !stale_.empty()) repair();
    return std::min(capped_.top_key(), groups_by_due_.top_key());
  }

  /// Moves on to `now`, and ends the flows that are due before `limit`. Shares must be settled.
  template <class Ended>
  void advance(Seconds now, Seconds limit, Ended ended) {
    now_ = now;
    if (std::min(capped_.top_key(), groups_by_due_.top_key()) >= limit) return;
    for (const DueFlow& flow : end_flows_before(limit)) ended(flow.id, Completion{flow.due, flows_[flow.id].activity});
  }

  /// Every flow, started or not. Slow.
  std::vector<FlowId> flows() const;
  std::vector<FlowId> users_of(ResourceId id) const;
  bool exists(FlowId id) const { return flows_[id].state != Flow::State::unused; }
  double share_of(FlowId id) const;

  void time_bottlenecks() { bottlenecks_.enable(resources_.size()); }
  /// How long each resource has held back a flow since `time_bottlenecks`.
  std::vector<Seconds> bottleneck_times() const { return bottlenecks_.totals(now_); }

 private:
  using Flow = share::Flow;
  using Group = share::Group;
  using GroupId = share::GroupId;
  using Hop = share::Hop;
  using HopId = share::HopId;
  using Resource = share::Resource;

  /// Levels and loads that differ by less than this part are equal but for rounding.
  static constexpr double rounding = 1e-12;
  /// How far above its level a flow's ceiling is set. More means fewer changes of ceiling, but more watched resources.
  static constexpr double headroom = 1.3;
  /// How far above its level a ceiling may stay before it is lowered.
  static constexpr double slack = 2;
  /// A resource is watched until its reservations fall to this part of its capacity, so that it does not flicker.
  static constexpr double relaxed_below = 0.8;

  struct DueFlow {
    Seconds due;
    FlowId id;
  };

  /// Flows that share a level and a resource, but are not members of its group: a crossing, or one capped flow.
  struct Rival {
    double level;
    double weight;
    HopId first_hop;
    bool whole_list;
  };

  // fair_share.cpp: a flow's life, and the clocks.
  std::span<Hop> hops_of(const Flow& flow) { return {&hops_[flow.first_hop], flow.hop_count}; }
  HopId allocate_hops(std::size_t count);
  void stop(FlowId id);
  void move(FlowId id, GroupId destination);
  void enter(FlowId id, GroupId destination);
  void leave(Flow& flow);
  void count_as_capped(const Flow& flow, int change);
  const std::vector<DueFlow>& end_flows_before(Seconds limit);
  void mark_stale(GroupId id);
  void update_due_dates();
  double clock_now(const Group& group) const { return group.clock + group.level * (now_ - group.clock_date); }
  double level_of(const Flow& flow) const { return flow.group == none<GroupId> ? flow.cap : groups_[flow.group].level; }
  auto track_flows() {
    return [this](FlowId id, std::uint32_t position) { flows_[id].position = position; };
  }

  // fair_share_loads.cpp: who loads which resource.
  void link(HopId& head, Hop& hop);
  void unlink(HopId& head, const Hop& hop);
  void attach(Hop& hop, GroupId owner, double level);
  void detach(Hop& hop, GroupId owner, double level);
  share::CrossingId crossing_of(GroupId owner, GroupId crossed);
  void erase_crossing(share::CrossingId id);
  void reserve(const Hop& hop, double rise);
  void add_foreign_load(Group& group, double load, double level) {
    group.foreign_load += load;
    group.highest_foreign = std::max(group.highest_foreign, level);
    if (group.foreign_load > group.alarm) raise_alarm(group.resource);
  }
  void watch(ResourceId id);
  void unwatch(Resource& resource);
  void raise_alarm(ResourceId id);

  // fair_share_repair.cpp: restoring fairness.
  void repair();
  double urgency_of(const Resource& resource) const;
  void repair(ResourceId id);
  void share_out(GroupId id);
  double fair_level(const Group& group, double capacity) const;
  void set_level(GroupId id, double level);
  void spread_level(GroupId id, double level);
  double release_capped_members(GroupId id, double level);
  void adjust_ceilings(Group& group);
  static double fit_ceiling(Flow& flow, double level);

  Seconds now_ = 0;
  IdVector<ResourceId, Resource> resources_;
  Pool<FlowId, Flow> flows_;
  Pool<GroupId, Group> groups_;
  Pool<share::CrossingId, share::Crossing> crossings_;
  IdVector<HopId, Hop> hops_ = IdVector<HopId, Hop>(1);  ///< Never empty, so that a flow without hops can point at it.
  std::vector<std::vector<HopId>> free_hops_;            ///< Runs of hops, by their length.
  Heap<FlowId> capped_;                                  ///< By due date.
  Heap<GroupId> groups_by_due_;

  std::vector<ResourceId> alarmed_;  ///< Dirty, and not yet in `to_repair_`.
  Heap<ResourceId> to_repair_;
  std::vector<FlowId> unsettled_;
  std::vector<GroupId> stale_;
  BottleneckClock bottlenecks_;

  // Scratch space, kept for its memory.
  std::vector<DueFlow> due_;
  std::vector<Rival> rivals_;
  std::vector<FlowId> movers_;
};

}  // namespace mpr
