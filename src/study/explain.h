#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "analysis/efficiency.h"
#include "study/what_if.h"

namespace mpr {

/// What holds a run back most.
enum class Limit : std::uint8_t { computing, imbalance, network, imbalance_and_network, dependencies };

/// A change that a report tries by replaying it.
enum class Fix : std::uint8_t {
  ideal_network,
  balance,
  balance_on_ideal_network,
  balance_region,
  double_bandwidth,
  halve_latency,
  double_speed,
  double_region_speed,
  no_computing,
};

struct Trial {
  Fix fix = Fix::ideal_network;
  std::string region;           ///< For the fixes of one region.
  std::optional<Seconds> time;  ///< None if that replay cannot finish.

  /// What a user would type to get the same replay.
  std::vector<WhatIf> what_ifs() const;
};

/// All that a report says.
struct Explanation {
  Analysis analysis;
  Efficiency efficiency;
  Limit limit = Limit::computing;
  std::vector<Trial> trials;

  /// Null unless the fix was tried and its replay finished.
  const Trial* trial(Fix fix) const;
  /// The time that the fix saves; 0 if that is not known.
  Seconds gain(Fix fix) const;
  /// Whether most of the computing is sleeps, which neither faster hosts nor balancing would change.
  bool mostly_sleeps() const { return analysis.slept() > analysis.total().compute / 2; }
};

struct ExplainOptions {
  bool with_timeline = false;
  std::vector<Observer*> observers;  ///< They see the run itself, once.
  /// Called now and then by each replay, from several threads; false stops them all.
  std::function<bool(double share_done)> keep_going;
};

struct Explained {
  ReplayResult run;                        ///< Its outcome is `stopped` if any of the replays was.
  std::optional<Explanation> explanation;  ///< Of a run that finished.
};

/// Replays the run while analysing it, and up to four fixes. Two replays are under way at a time.
Explained explain(const Variant& variant, const ExplainOptions& options = {});

}  // namespace mpr
