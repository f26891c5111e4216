#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "engine/lanes.h"
#include "engine/share_records.h"

namespace mpr::share {

/// Max-min fairness among a few flows on a few resources, as between the nodes of a small cluster.
///
/// A flow is a *row* of weights, with a column for each resource in use. After a change, the flows that are connected
/// to it are solved afresh by progressive filling: their levels rise together until a column is full, and those that
/// cross it stay there. That is more arithmetic than a repair, but it runs in vector registers and has few branches.
/// docs/solver.md has the measurement.
class ShareMatrix {
 public:
  /// A bit for each row.
  using Rows = std::uint64_t;
  using Row = std::uint32_t;
  static constexpr std::size_t height = 64;
  static constexpr std::size_t width = 32;

  /// The results have the same bits with lanes of either size.
  explicit ShareMatrix(bool wide_lanes = has_wide_lanes()) : wide_lanes_(wide_lanes) { dues_.fill(unbounded); }

  void add_resource() { columns_.push_back(no_column); }
  bool empty() const { return running_ == 0; }

  /// Takes a prepared flow. None if there is no room for it, and then the matrix must be drained.
  Row add(FlowId id, const Flow& flow, std::span<const Hop> hops, const Resource* resources, Seconds now);
  /// Brings the levels up to date, and returns the time of the next end.
  Seconds settle(Seconds now);
  double level_in(Row row) const { return entries_[row].level; }

  /// Takes out the flows that are due before `limit`, and calls `end(flow, due)` for each. Levels must be settled.
  template <class End>
  void end_before(Seconds limit, End end) {
    for_each_row(take_due(limit), [&](Row row) {
      changed_ = (changed_ | entries_[row].connected) & running_;
      end(entries_[row].flow, std::exchange(dues_[row], unbounded));
    });
  }
  /// Takes out all flows, and calls `take(flow, work_left)` for each.
  template <class Take>
  void drain(Seconds now, Take take) {
    for_each_row(std::exchange(running_, 0), [&](Row row) {
      dues_[row] = unbounded;
      take(entries_[row].flow, entries_[row].work_at(now));
    });
    changed_ = 0;
    users_ = {};
  }

  /// Calls `visit(flow)` for each.
  template <class Visit>
  void visit_flows(Visit visit) const {
    for_each_row(running_, [&](Row row) { visit(entries_[row].flow); });
  }
  /// Whether the resource, which the row crosses, is full and has no flow of a higher level. Levels must be settled.
  bool holds_back(ResourceId resource, Row row) const;

 private:
  using Column = std::uint8_t;
  static constexpr Column no_column = width;

  struct alignas(cache_line) Entry {
    double level = 0;
    double cap = 0;
    double work = 0;  ///< What was left at `time`.
    Seconds time = 0;
    /// Includes all rows that shared a column with it, directly or through others, when it was last solved.
    Rows connected = 0;
    FlowId flow{};

    double work_at(Seconds now) const { return std::max(0.0, work - level * (now - time)); }
  };

  template <class Visit>
  static void for_each_row(Rows rows, Visit visit) {
    for (; rows != 0; rows &= rows - 1) visit(static_cast<Row>(std::countr_zero(rows)));
  }
  static Rows only(Row row) { return Rows{1} << row; }

  Column take_column(ResourceId resource, double capacity);
  Rows take_due(Seconds limit);
  template <class L>
  void fill(Rows rows, Seconds now);
  void set_level(Rows rows, double level, Seconds now, Rows connected);

  bool wide_lanes_;
  Rows running_ = 0;
  Rows changed_ = 0;  ///< To be solved again.
  /// A resource keeps its column while it is idle, until another takes it.
  IdVector<ResourceId, Column> columns_;
  Column last_taken_ = 0;

  // By column.
  std::array<ResourceId, width> resources_{};
  alignas(cache_line) std::array<double, width> capacities_{};
  alignas(cache_line) std::array<Rows, width> users_{};

  // By row.
  alignas(cache_line) std::array<Seconds, height> dues_{};
  std::array<Entry, height> entries_{};
  alignas(cache_line) std::array<std::array<double, width>, height> weights_{};
};

}  // namespace mpr::share
