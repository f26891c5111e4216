#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/pool.h"
#include "base/prefetch.h"
#include "engine/bottleneck_clock.h"
#include "engine/bulk_queue.h"
#include "engine/share_matrix.h"
#include "engine/share_records.h"
#include "engine/tournament_tree.h"
#include "engine/twin_index.h"

namespace mpr {

using share::FlowId;
using share::ResourceId;

/// Shares resources among flows with weighted max-min fairness, and tells when each flow's work is done.
/// It repairs the last solution instead of solving again, so a change costs only as much as it really alters.
///
/// For example, flows A and B share a link of 10 GB/s, and B goes on through a link of 2 GB/s:
///
///     A ----[ wide: 10 ]---->                    A runs at 8. The wide link is full and holds it back,
///     B ----[ wide: 10 ]----[ narrow: 2 ]---->   so A is that link's *group*. B runs at its *cap*, 2.
///
/// Now C starts on the narrow link alone. That link is overloaded, and so *dirty*. Its repair forms a group of B and C,
/// at the *level* 1. The wide link hears that its load fell by 1, and becomes dirty in turn. Its repair raises its
/// group's level to 9. No other link is looked at, and A's own record is not touched: it ends at a fixed reading of its
/// group's *clock*, which now runs faster. docs/solver.md has the whole method.
///
/// While the flows are few, a ShareMatrix has them all instead, and no resource has a user.
class FairShare {
 public:
  /// The resources that a flow uses, each once, and the load that a unit of its share puts on each.
  struct Uses {
    std::span<const ResourceId> resources;
    const double* weights;  ///< They must outlast the flow. Twins have the same address here.
  };

  /// Shares rise in inverse proportion to `penalty`, up to `cap`, which is finite. It is fastest if no flow
  /// overloads a resource alone.
  struct Terms {
    double penalty = 1;
    double cap;
  };

  struct Options {
    double tolerance = 0;  ///< The relative error that may be traded for speed.
    /// From this many flows a resource is *crowded*. Only there are twins sought, and may repairs wait.
    std::uint32_t crowd = 64;
    // These two must be off if terms or capacities will change.
    bool bundles_twins = true;
    bool uses_matrix = bundles_twins;
    /// No repair waits until `crowded_effort` is this, after about a tenth of a second: a shorter run has little to
    /// gain.
    std::uint64_t exact_effort = 1 << 24;
    /// A resource with fewer flows is cheaper to repair, and uses only that part of the tolerance.
    double full_crowd = 2048;
  };

  explicit FairShare(const Options& options)
      : tolerance_(options.tolerance),
        exact_effort_(options.exact_effort),
        full_crowd_(options.full_crowd),
        crowd_(options.crowd),
        bundles_twins_(options.bundles_twins),
        uses_matrix_(options.uses_matrix) {
    groups_.take();
  }

  void reserve_resources(std::size_t count);
  ResourceId add_resource(double capacity);

  /// A flow that ends once its share, over time, adds up to `work`. It takes no share until it is started.
  FlowId prepare(const Uses& uses, Terms terms, double work, Activity activity);
  /// What such a flow takes if nothing holds it back, to the last bit.
  static Seconds duration_at_cap(Terms terms, double work) {
    return work * terms.penalty / (terms.cap * terms.penalty);
  }
  /// Gives a prepared flow other weights, a lower cap and another activity. Returns the activity that it had.
  Activity amend(FlowId id, const double* weights, Terms terms, Activity activity) {
    flows_[id].weights = weights;
    flows_[id].cap = terms.cap * terms.penalty;
    return std::exchange(flows_[id].activity, activity);
  }
  /// Under a tolerance: when a flow that is ready now should start, so as to do so together with others.
  Seconds time_to_start(FlowId id) const;
  /// Returns the flow that now stands for it: itself, or the bundle that it has joined.
  FlowId start(FlowId id) {
    ++flows_started_;
    return uses_matrix_ && !has_users() ? start_in_matrix(id) : start_on_resources(id);
  }
  void change_terms(FlowId id, Terms terms);
  /// Must be followed by `change_terms` for every flow that uses the resource.
  void change_capacity(ResourceId id, double capacity);

  /// Brings all shares up to date with the changes so far, and returns the time of the next event.
  Seconds settle() {
    if (changed_) [[unlikely]] {
      tolerance_ > 0 ? settle_within_tolerance() : settle_exactly();
      if (!matrix_.empty()) next_time_ = matrix_.settle(now_);
      if (bottlenecks_.enabled()) count_bottlenecks_in_matrix();
    }
    return next_time_;
  }

  /// Moves on to `now`, which is no later than that. Shares must be settled.
  void pass_to(Seconds now) { now_ = now; }
  /// Adds what is due before `limit` to `ended`.
  void end_before(Seconds limit, Buffer<Completion>& ended) {
    if (next_time_ < limit) matrix_.empty() ? end_flows_before(limit, ended) : end_in_matrix(limit, ended);
  }

  /// Drops all that past flows have left behind and that could bear on the rounding of future ones. There must be no
  /// flows, and shares must be settled.
  void restart();

  /// Started or not.
  std::size_t flow_count() const { return flows_.in_use(); }

  /// Those of the flows that exist.
  std::unordered_set<const double*> weights_in_use() const;

  bool exists(FlowId id) const { return flows_[id].state != Flow::State::unused; }
  bool is_running(FlowId id) const { return flows_[id].state > Flow::State::prepared; }
  /// For a bundle, that of one twin.
  double share_of(FlowId id) const;
  std::uint32_t twins_in(FlowId id) const {
    return flows_[id].is_bundle ? bundles_[flows_[id].bundle()].twins.size() : 1;
  }

  // `list_changes` and `list_ends` come before the first flow, and turn the matrix off.
  /// From now on `changed_flows` gains every flow whose share or twins may have changed. The caller empties it.
  void list_changes() {
    lists_changes_ = true;
    uses_matrix_ = false;
  }
  Buffer<FlowId>& changed_flows() { return changed_flows_; }

  /// From now on `ended_flows` gains every flow that ends. The caller empties it.
  void list_ends() {
    lists_ends_ = true;
    uses_matrix_ = false;
  }
  Buffer<FlowId>& ended_flows() { return ended_flows_; }

  /// Grows with the time spent on crowded resources: each repair of one counts its users.
  std::uint64_t crowded_effort() const { return crowded_effort_; }
  /// Whether it is exact, and spends most of its time on repairs that a tolerance would save.
  bool wants_tolerance() const;
  /// How often a repair did not converge, and was ended by a wider margin for rounding. Anything but 0 is our fault.
  std::uint64_t widened_repairs() const { return widened_repairs_; }
  /// The first invariant that the settled records break, or nothing. Slow: it recounts every load.
  std::string broken_invariant() const;

  // Hints, which change no result. See fair_share_prefetch.cpp.
  /// So many flows fit the cache with all that their events read, and are enough to keep the memory busy.
  static constexpr std::uint32_t flows_in_a_batch = 64;
  /// Brings into the cache what the flows' starts or ends will read.
  void fetch_flows(std::span<const FlowId> flows) const;
  /// Adds the flows that are due before `limit`.
  void list_ending(Seconds limit, Buffer<FlowId>& ending) const;
  /// Adds the activity of a fetched flow, unless it is a bundle.
  void list_activity(FlowId id, Buffer<Activity>& activities) const;

  void time_bottlenecks() { bottlenecks_.enable(resources_.size()); }
  /// How long each resource has held back a flow since `time_bottlenecks`.
  std::vector<Seconds> bottleneck_times() const { return bottlenecks_.totals(now_); }

 private:
  using Flow = share::Flow;
  using Group = share::Group;
  using GroupId = share::GroupId;
  using Hop = share::Hop;
  using Resource = share::Resource;
  using enum GroupId;

  /// A flow that may be running faster than the resource that is being shared out allows.
  struct CompetingFlow {
    double level;
    double weight;
    share::User user;
  };

  // fair_share.cpp: a flow's life, and the clocks.
  FlowId start_on_resources(FlowId id);
  void unsettle(FlowId id);
  void settle_at_cap(FlowId id);
  bool fills_alone(const Flow& flow, std::uint32_t hop) const;
  void count_as_capped(const Flow& flow, int change);
  void settle_exactly() {
    changed_ = false;
    if (!alarmed_.empty()) repair();
    next_time_ = std::min(capped_.top_key(), groups_by_due_.earliest());
    assert(passes_spot_check());
  }
  void end_flows_before(Seconds limit, Buffer<Completion>& ended);
  void fetch_for_ends(std::span<const Completion> due);
  void release(FlowId id) {
    flows_[id].state = Flow::State::unused;
    flows_.release(id);
  }
  void keep_ties(Buffer<Completion>& ended) const;
  double work_left(FlowId id) const;
  bool is_crowded(ResourceId id) const { return resources_[id].users.size() >= crowd_; }
  void list_due_members(Group& group, Seconds limit, Buffer<Completion>& ended);
  void mark_stale(GroupId id) {
    if (!std::exchange(groups_[id].stale, true)) stale_.push(id);
  }
  void update_due_times();
  /// For when there is none but `no_group`. Groups that are due together end their flows in the order of their ids,
  /// which thus does not depend on the past.
  void rewind_groups() {
    groups_.rewind();
    groups_.take();
  }
  double level_of(FlowId id) const { return std::min(flows_[id].cap, groups_[homes_[id]].level); }
  double weight_of(const share::User& user) const {
    return flows_[user.flow].weight_at(user.hop - flows_[user.flow].hops.first);
  }
  void prefetch_hops(const Flow& flow) const { prefetch(hops_.data() + flow.hops.first); }
  auto track_flows() {
    return [all = positions_.data()](FlowId id, std::uint32_t position) { all[index_of(id)] = position; };
  }

  // fair_share_loads.cpp: the loads on resources, and the rows of groups.
  /// `alarmed_` has room for all resources, and one more.
  void alarm(ResourceId id, Resource& resource) {
    resource.alarm_below = -unbounded;
    *alarmed_.end() = id;
    alarmed_.resize_in_room(alarmed_.size() + 1);
  }
  void alarm_if_clean(ResourceId id, Resource& resource) {
    *alarmed_.end() = id;
    alarmed_.resize_in_room(alarmed_.size() + (resource.is_dirty() ? 0 : 1));
    resource.alarm_below = -unbounded;
  }
  class Loads;
  class RowChange;
  void add_to_row(Group& group, const Flow& flow, double scale, std::int32_t sign);
  bool enrol(FlowId id, std::uint32_t& home_hop);
  void make_room_for_user(FlowId id, std::uint32_t hops_enrolled);
  Group& leave(FlowId id);
  void enter(FlowId id, Group& from, double before, GroupId home, std::uint32_t hop);
  void run(FlowId id);
  void stop(FlowId id);
  void reweigh(FlowId id, const share::Bundle& bundle);
  void move(FlowId id, GroupId home, std::uint32_t hop);
  void spread_level(Group& group, double level);
  /// From this size a group may keep a heap and a row. Below it, going through the members is cheaper.
  static bool may_be_large(const Group& group) { return group.members.size() >= 16; }
  void prefetch_members(const Group& group) const;
  void make_large(Group& group);
  void spread_by_row(Group& group, double rise);
  void set_ceiling(Group& group, double ceiling);
  void review_row(Group& group);
  void recount(ResourceId id, bool watched);

  // fair_share_repair.cpp: restoring fairness.
  void repair();
  ResourceId take_lowest_alarmed();
  ResourceId take_lowest_queued();
  void triage(ResourceId id);
  void repair(ResourceId id);
  void mark_clean(ResourceId id);
  void share_out(ResourceId id);
  void take_in_competing_flows(GroupId id);
  std::span<const share::User> users_above(const Resource& resource, double least, double& highest);
  void find_competing_flows(Resource& resource);
  double fair_level(Resource& resource);
  void set_level(ResourceId id, double level);
  double release_capped_members(const Resource& resource, double level);
  void form_group(ResourceId id, double level);
  void disband(ResourceId id);
  double margin_of(const Resource& resource) const { return resource.capacity * margin_; }

  // fair_share_matrix.cpp: a few flows, solved afresh.
  /// Or had some, at this instant.
  bool has_users() const { return groups_.in_use() > 1 || !capped_.empty() || !unsettled_.empty(); }
  FlowId start_in_matrix(FlowId id);
  void leave_matrix();
  void end_in_matrix(Seconds limit, Buffer<Completion>& ended);
  ResourceId home_in_matrix(FlowId id) const;
  void count_bottlenecks_in_matrix();

  // fair_share_bundles.cpp: twins as one flow.
  FlowId find_twin(FlowId id);
  bool is_running_twin(FlowId candidate, FlowId id) const;
  double scale_of_one(const Flow& flow) const {
    return flow.is_bundle ? bundles_[flow.bundle()].twin_scale : flow.scale;
  }
  void add_twin(FlowId id, FlowId twin);
  void make_bundle(FlowId id);
  share::Bundle& bundle_now(FlowId id);
  bool end_twins(FlowId id, std::uint32_t place, Seconds limit, Buffer<Completion>& ended);

  // fair_share_tolerance.cpp: repairs that wait.
  bool put_off(ResourceId id);
  void grant_allowances(FlowId id);
  void review_waits_on_path(FlowId id);
  void review_waits_after_rise(const Group& group);
  void ask_for_review(ResourceId id);
  void review_wait(ResourceId id);
  void end_wait(ResourceId id);
  double spending_rate(const Resource& resource) const;
  bool alarm_overdue();
  void settle_within_tolerance();

  // fair_share_prefetch.cpp
  void fetch_group(GroupId id) const;

  // fair_share_invariants.cpp
  std::string_view broken_invariant_of(ResourceId id) const;
  std::string_view broken_invariant_of(FlowId id) const;
  bool passes_spot_check();

  double tolerance_;
  std::uint64_t exact_effort_;
  double full_crowd_;
  std::uint32_t crowd_;
  /// How far above its level a group's ceiling is set. More means fewer changes of ceiling, but more watched resources.
  /// Under a tolerance levels move in larger steps.
  double headroom_ = tolerance_ > 0 ? 1.6 : 1.2;
  double slack_ = tolerance_ > 0 ? 3 : 1.7;  ///< How far above its level a ceiling may stay before it is lowered.
  bool bundles_twins_;
  bool uses_matrix_;
  bool lists_changes_ = false;
  bool lists_ends_ = false;

  Seconds now_ = 0;
  Seconds next_time_ = unbounded;
  bool changed_ = false;  ///< Since shares were last settled.
  double margin_ = share::rounding;
  std::uint64_t crowded_effort_ = 0;
  std::uint64_t flows_started_ = 0;
  std::uint64_t widened_repairs_ = 0;
  std::size_t settles_until_check_ = 0;
  std::size_t waiting_count_ = 0;
  IdTable<ResourceId, Resource> resources_;
  Buffer<ResourceId> ever_used_;
  Pool<FlowId, Flow> flows_;
  /// The group that each flow is in. Apart from `flows_`, so that going through the thousands of
  /// users of a link in an all-to-all stays within the cache.
  IdTable<FlowId, GroupId> homes_;
  IdTable<FlowId, std::uint32_t>
      positions_;  ///< Among the members of its group, the capped flows, or the matrix's rows.
  Pool<share::BundleId, share::Bundle> bundles_;
  share::TwinIndex twins_;
  Pool<GroupId, Group> groups_;
  ShortLists<Hop> hops_;
  Heap<FlowId> capped_;  ///< By due time.
  TournamentTree<GroupId> groups_by_due_;

  Buffer<ResourceId> alarmed_;  ///< Dirty, and not yet in `to_repair_`.
  BulkQueue<ResourceId> to_repair_;
  TournamentTree<ResourceId> deadlines_;               ///< Of the repairs that may wait.
  IdVector<ResourceId, share::Allowance> allowances_;  ///< Empty without a tolerance.
  Buffer<ResourceId> to_review_;                       ///< Under a tolerance it has room as `alarmed_` does.
  Buffer<FlowId> unsettled_;
  Buffer<GroupId> stale_;
  BottleneckClock bottlenecks_;
  Buffer<ResourceId> bottlenecks_in_matrix_;  ///< As the clock counts them.
  Buffer<FlowId> changed_flows_;
  Buffer<FlowId> ended_flows_;

  // Scratch space, kept for its memory.
  Buffer<CompetingFlow> competing_;
  Buffer<share::User> fast_users_;
  Buffer<FlowId> movers_;
  Buffer<FlowId> to_fetch_;
  Buffer<ResourceId> ample_;
  std::vector<std::uint32_t> place_in_row_;

  share::ShareMatrix matrix_;
};

}  // namespace mpr
