#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/operations.h"
#include "analysis/time_split.h"
#include "trace/program.h"

namespace mpr {

/// What stands for a region: the first of these that the trace has.
enum class RegionBasis : std::uint8_t { regions, locations, operations };

/// A region under one chain of enclosing regions. The same name under another chain is another region.
enum class RegionId : std::uint32_t { outside = 0 };

/// Times include those of inner regions, unless they say otherwise.
struct Region {
  std::string name;
  std::string location;  ///< The `location` line in force when it was first entered, if there was one.
  RegionId parent = RegionId::outside;
  std::uint32_t depth = 0;  ///< 1 for an outermost region.
  Rank ranks = 0;           ///< Those that entered it.
  std::uint64_t calls = 0;  ///< Summed over those ranks, as are `time`, `own` and `flops`.
  TimeSplit time;
  TimeSplit own;  ///< Without inner regions.
  Flops flops = 0;
  Seconds longest = 0;          ///< Of one rank.
  Seconds longest_compute = 0;  ///< Likewise.

  Seconds mean() const { return time.total() / ranks; }
  Seconds mean_wait() const { return time.wait / ranks; }
  Seconds per_call() const { return time.total() / static_cast<double>(calls); }
  double wait_share() const { return time.total() > 0 ? time.wait / time.total() : 0; }
  /// Of all its ranks together.
  double gigaflops() const { return longest > 0 ? flops / longest / 1e9 : 0; }

  /// What it would take if its work were spread evenly and nobody waited in it.
  Seconds balanced() const { return (time.compute + time.transfer) / ranks; }
  /// Estimates of how much faster balancing would make the region, and the run. None if no time would be left.
  std::optional<double> local_speed_up() const { return global_speed_up(longest); }
  std::optional<double> global_speed_up(Seconds run_time) const {
    const Seconds left = std::max(run_time - longest, 0.0) + balanced();
    return left > 0 ? std::optional(run_time / left) : std::nullopt;
  }
};

/// A region's id is above its parent's. The first entry is the whole run, whose own time is that outside all regions.
using Regions = IdVector<RegionId, Region>;

/// Each region followed by those inside it, the longer first. Leaves out the whole run.
std::vector<RegionId> nested_order(const Regions& regions);

/// Follows each rank through its regions, and adds up what it does in them.
class RegionTracker {
 public:
  explicit RegionTracker(const Program& program);

  RegionBasis basis() const { return basis_; }

  /// For an enter, a leave or a location.
  void follow_marker(Rank rank, const Action& action);
  void follow_call(Rank rank, OperationId operation) {
    if (basis_ == RegionBasis::operations) switch_to(rank, index_of(operation));
  }

  /// Returns the rank's innermost region.
  RegionId add_time(Rank rank, const TimeSplit& time) {
    Tally& tally = ranks_[rank].innermost();
    tally.time += time;
    return tally.region;
  }
  void add_flops(Rank rank, Flops flops) { ranks_[rank].innermost().flops += flops; }

  Regions finish(const IdVector<OperationId, Operation>& operations) &&;

 private:
  /// A NameId or an OperationId, as the basis has it.
  using Key = std::uint32_t;
  /// Places in some table, sorted by key.
  using Children = std::vector<std::pair<Key, std::uint32_t>>;

  struct Node {
    Key key = 0;
    NameId location = none<NameId>;
    Children children;
  };

  /// What one rank did in one region. Each rank has a tree of its own, so it pays only for the regions that it enters.
  struct Tally {
    RegionId region = RegionId::outside;
    std::uint32_t parent = 0;
    std::uint64_t calls = 0;
    TimeSplit time;
    Flops flops = 0;
    Children children;
  };

  struct RankTree {
    std::vector<Tally> tallies = {Tally{.calls = 1}};
    std::uint32_t current = 0;
    NameId location = none<NameId>;

    Tally& innermost() { return tallies[current]; }
  };

  void enter(Rank rank, Key key);
  void switch_to(Rank rank, Key key);
  RegionId region_within(RegionId parent, Key key, NameId location);
  void add_to_regions(std::vector<Tally>& tallies);

  const Program& program_;
  RegionBasis basis_;
  std::vector<RankTree> ranks_;
  IdVector<RegionId, Node> nodes_;
  Regions regions_;
};

}  // namespace mpr
