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
  /// The resources that a flow uses, each once, and the load that a unit of its share puts on each.
  struct Uses {
    std::span<const ResourceId> resources;
    const double* weights;
  };

  /// Shares rise in inverse proportion to `penalty`, up to `cap`.
  struct Terms {
    double penalty = 1;
    double cap = unbounded;
  };

  void reserve_resources(std::size_t count) {
    resources_.reserve(count);
    place_in_row_.reserve(count);
  }
  ResourceId add_resource(double capacity) {
    place_in_row_.push_back(0);
    return resources_.add({.limit = capacity * (1 + rounding)});
  }

  /// A flow that ends once its share, over time, adds up to `work`. It takes no share until it is started.
  FlowId prepare(Uses uses, Terms terms, double work, Activity activity);
  void start(FlowId id);
  void change_terms(FlowId id, Terms terms);
  /// Must be followed by `change_terms` for every flow that uses the resource.
  void change_capacity(ResourceId id, double capacity);

  /// Brings all shares up to date with the changes so far, and returns the date at which the next flow will end.
  Seconds settle() {
    if (std::exchange(changed_, false)) {
      if (!alarmed_.empty()) repair();
      next_due_ = std::min(capped_.top_key(), groups_by_due_.top_key());
    }
    return next_due_;
  }

  /// Moves on to `now`, and ends the flows that are due before `limit`. Shares must be settled.
  template <class Ended>
  void advance(Seconds now, Seconds limit, Ended ended) {
    now_ = now;
    if (next_due_ >= limit) return;
    for (const DueFlow& flow : end_flows_before(limit)) ended(flow.id, Completion{flow.due, flows_[flow.id].activity});
  }

  /// Every flow, started or not. Slow.
  std::vector<FlowId> flows() const;
  /// The started flows that use the resource.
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

  static constexpr double rounding = share::rounding;
  /// How far above its level a flow's ceiling is set. More means fewer changes of ceiling, but more watched resources.
  static constexpr double headroom = 1.2;
  /// How far above its level a ceiling may stay before it is lowered.
  static constexpr double slack = 1.7;
  /// A resource is watched until its reservations fall to this part of its capacity, so that it does not flicker.
  static constexpr double relaxed_below = 0.9;

  struct DueFlow {
    Seconds due;
    FlowId id;
  };

  /// A flow that may be running faster than the resource that is being shared out allows.
  struct Rival {
    double level;
    double weight;
    FlowId flow;
  };

  // fair_share.cpp: a flow's life, and the clocks.
  std::span<Hop> hops_of(const Flow& flow) { return {hops_.begin() + index_of(flow.first_hop), flow.hop_count}; }
  Group& group_of(ResourceId id) { return groups_[resources_[id].group]; }
  void unsettle(FlowId id);
  void settle_at_cap(FlowId id);
  void join(FlowId id, ResourceId home, double weight);
  void leave(FlowId id);
  void count_as_capped(const Flow& flow, int change);
  const Buffer<DueFlow>& end_flows_before(Seconds limit);
  void mark_stale(GroupId id) {
    if (!std::exchange(groups_[id].stale, true)) stale_.push(id);
  }
  void update_due_dates();
  double clock_now(const Group& group) const {
    return group.clock + resources_[group.resource].level * (now_ - group.clock_date);
  }
  Seconds date_of(const Group& group, double reading) const {
    return group.clock_date + (reading - group.clock) / resources_[group.resource].level;
  }
  double level_of(FlowId id) const {
    return homes_[id] == none<ResourceId> ? flows_[id].cap : resources_[homes_[id]].level;
  }
  auto track_flows() {
    return [this](FlowId id, std::uint32_t position) { flows_[id].position = position; };
  }

  // fair_share_loads.cpp: the loads on resources, and the rows of groups.
  class LoadShift;
  template <class Visit>
  void for_watched_hops(const Flow& flow, Visit visit);
  void shift_loads(FlowId id, ResourceId home, double rise, double level);
  void add_to_row(FlowId id, std::int32_t sign);
  void set_ceiling(Flow& flow, double level);
  void stop(FlowId id);
  void move(FlowId id, ResourceId home, double weight);
  void spread_level(ResourceId id, double level);
  void adjust_ceilings(Group& group, double level);
  void merge_row(Group& group);
  void set_watched(ResourceId id, bool watched);
  static bool is_overloaded(const Resource& resource) {
    return (resource.watched ? resource.load : resource.reserved) > resource.limit;
  }
  static bool is_relaxed(const Resource& resource) { return resource.reserved < resource.limit * relaxed_below; }

  // fair_share_repair.cpp: restoring fairness.
  void repair();
  void triage(ResourceId id);
  void repair(ResourceId id);
  void calm(ResourceId id);
  void share_out(ResourceId id, double least);
  void find_rivals(ResourceId id, double least);
  double fair_level(Resource& resource, double least);
  double filling_level(const Resource& resource) const;
  void set_level(ResourceId id, double level);
  double release_capped_members(const Resource& resource, double level);
  void form_group(ResourceId id, double level);
  void disband_if_empty(Resource& resource);

  Seconds now_ = 0;
  Seconds next_due_ = unbounded;
  bool changed_ = false;  ///< Since shares were last settled.
  IdTable<ResourceId, Resource> resources_;
  Pool<FlowId, Flow> flows_;
  /// The resource whose group each flow is in, or none. Apart from `flows_`, so that going through the thousands of
  /// users of a link in an all-to-all stays within the cache.
  IdTable<FlowId, ResourceId> homes_;
  IdTable<FlowId, double> penalties_;
  Pool<GroupId, Group> groups_;
  Buffer<Hop> hops_;
  Heap<FlowId> capped_;  ///< By due date.
  Heap<GroupId> groups_by_due_;

  Buffer<ResourceId> alarmed_;  ///< Dirty, and not yet in `to_repair_`.
  Heap<ResourceId> to_repair_;
  Buffer<FlowId> unsettled_;
  Buffer<GroupId> stale_;
  BottleneckClock bottlenecks_;

  // Scratch space, kept for its memory.
  Buffer<DueFlow> due_;
  Buffer<Rival> rivals_;
  Buffer<FlowId> movers_;
  IdVector<ResourceId, std::uint32_t> place_in_row_;
};

}  // namespace mpr
