#include "engine/fair_share.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "engine/weight_lists.h"

namespace mpr {
namespace {

constexpr FairShare::Terms uncapped{.cap = 100};

struct Use {
  ResourceId resource{};
  double weight = 1;
};

struct PlainFlow {
  std::vector<Use> uses;
  FairShare::Terms terms;
  double work = 0;
  FlowId id{};  ///< Of the flow or bundle that stands for it.
};

/// By token.
using PlainFlows = std::map<std::uint32_t, PlainFlow>;

/// Plain progressive filling: all levels rise together, and a flow stops at its cap or when a resource of its is full.
std::map<std::uint32_t, double> fill_progressively(std::vector<double> room, const PlainFlows& flows) {
  std::map<std::uint32_t, double> shares;
  while (shares.size() < flows.size()) {
    std::vector<double> demand(room.size());
    for (const auto& [id, flow] : flows) {
      if (shares.contains(id)) continue;
      for (const auto& use : flow.uses) demand[index_of(use.resource)] += use.weight / flow.terms.penalty;
    }
    std::uint32_t first = 0;
    double lowest = unbounded;
    for (const auto& [id, flow] : flows) {
      if (shares.contains(id)) continue;
      double level = flow.terms.cap * flow.terms.penalty;
      for (const auto& use : flow.uses)
        level = std::min(level, room[index_of(use.resource)] / demand[index_of(use.resource)]);
      if (level < lowest) std::tie(first, lowest) = std::pair(id, level);
    }
    const PlainFlow& flow = flows.at(first);
    shares[first] = lowest / flow.terms.penalty;
    for (const auto& use : flow.uses) room[index_of(use.resource)] -= use.weight * shares[first];
  }
  return shares;
}

class FairShareTest : public testing::Test {
 protected:
  ResourceId resource(double capacity) {
    capacities.push_back(capacity);
    return solver.add_resource(capacity);
  }

  FlowId start(const PlainFlow& flow) {
    std::vector<ResourceId> resources;
    std::vector<double> weights;
    for (const Use& use : flow.uses) {
      resources.push_back(use.resource);
      weights.push_back(use.weight);
    }
    const std::uint32_t token = next_token++;
    running[token] = flow;
    return running[token].id = solver.start(
               solver.prepare({resources, weight_lists.keep(weights)}, flow.terms, flow.work, {token, token}));
  }

  /// Moves on to `time`, checking that the flows which end are those whose work is done. Returns their tokens in order.
  std::vector<std::uint32_t> advance(Seconds time) {
    for (auto& [token, flow] : running) flow.work -= solver.share_of(flow.id) * (time - now);
    now = time;
    Buffer<Completion> ended;
    solver.pass_to(now);
    solver.end_before(now + 1e-12, ended);
    std::sort(ended.begin(), ended.end());
    std::vector<std::uint32_t> tokens;
    for (const Completion& completion : ended) {
      EXPECT_NEAR(running.at(completion.activity.token).work, 0, 1e-7);
      running.erase(tokens.emplace_back(completion.activity.token));
    }
    for (const auto& [token, flow] : running) EXPECT_GT(flow.work, -1e-7);
    return tokens;
  }

  /// Returns the time at which the last flow ends.
  Seconds run_out() {
    while (!running.empty() && !HasFailure()) advance(solver.settle());
    return now;
  }

  void expect_fair() {
    solver.settle();
    ASSERT_EQ(solver.broken_invariant(), "");
    for (const auto& [token, share] : fill_progressively(capacities, running)) {
      ASSERT_NEAR(solver.share_of(running.at(token).id), share, share * accuracy);
    }
  }

  WeightLists weight_lists;
  FairShare solver{{.bundles_twins = false}};
  std::uint32_t next_token = 0;
  std::vector<double> capacities;
  PlainFlows running;
  Seconds now = 0;
  double accuracy = 1e-9;
};

/// With and without the matrix.
class FairShareEitherWay : public FairShareTest, public testing::WithParamInterface<bool> {
 protected:
  FairShareEitherWay() { solver = FairShare({.uses_matrix = GetParam()}); }
};

INSTANTIATE_TEST_SUITE_P(Matrix, FairShareEitherWay, testing::Bool());

TEST_P(FairShareEitherWay, SharesGoInverselyWithPenalties) {
  const ResourceId link = resource(12);
  const FlowId light = start({{{link}}, {.penalty = 1, .cap = 100}, 8});
  const FlowId heavy = start({{{link}}, {.penalty = 2, .cap = 100}, 10});
  EXPECT_DOUBLE_EQ(solver.settle(), 1);  // 8 and 4 a second
  EXPECT_DOUBLE_EQ(solver.share_of(light), 8);
  advance(1);
  EXPECT_DOUBLE_EQ(solver.settle(), 1.5);  // the 6 left, at 12 a second
  EXPECT_DOUBLE_EQ(solver.share_of(heavy), 12);
}

TEST_P(FairShareEitherWay, WhatOneFlowCannotUseGoesToTheOthers) {
  const ResourceId wide = resource(10);
  const ResourceId narrow = resource(2);
  const FlowId through = start({{{wide}, {narrow}}, uncapped, 1});
  const FlowId capped = start({{{wide}}, {.cap = 3}, 1});
  const FlowId free = start({{{wide}}, uncapped, 1});
  solver.settle();
  EXPECT_DOUBLE_EQ(solver.share_of(through), 2);
  EXPECT_DOUBLE_EQ(solver.share_of(capped), 3);
  EXPECT_DOUBLE_EQ(solver.share_of(free), 5);
}

TEST_P(FairShareEitherWay, AFlowThatFillsALinkExactlyStillTakesItsShareFromAFasterOne) {
  const ResourceId shared = resource(10);
  const ResourceId other = resource(16);
  const FlowId fast = start({{{shared}, {other}}, uncapped, 1});
  start({{{other}}, uncapped, 1});
  solver.settle();
  EXPECT_DOUBLE_EQ(solver.share_of(fast), 8);
  const FlowId late = start({{{shared}}, uncapped, 1});
  solver.settle();
  EXPECT_DOUBLE_EQ(solver.share_of(late), 5);
  EXPECT_DOUBLE_EQ(solver.share_of(fast), 5);
}

TEST_P(FairShareEitherWay, TimesBottlenecks) {
  const ResourceId wide = resource(10);
  const ResourceId narrow = resource(8);
  solver.time_bottlenecks();
  start({{{wide}, {narrow}}, uncapped, 13});  // 5 a second beside the next for 1 s, then 8 a second for 1 s
  start({{{wide}}, uncapped, 5});
  advance(solver.settle());
  advance(solver.settle());
  EXPECT_EQ(solver.bottleneck_times(), (std::vector<Seconds>{1, 1}));
}

TEST_P(FairShareEitherWay, OfEqualLinksOneHoldsBackACrowdAndAllHoldBackALoneFlow) {
  const ResourceId first = resource(10);
  const ResourceId second = resource(10);
  solver.time_bottlenecks();
  start({{{first}, {second}}, {.cap = 10}, 25});  // 5 a second beside the next for 1 s, then 10 a second for 2 s
  start({{{first}, {second}}, {.cap = 10}, 5});
  EXPECT_DOUBLE_EQ(run_out(), 3);
  solver.settle();
  EXPECT_EQ(solver.bottleneck_times(), (std::vector<Seconds>{3, 2}));
}

TEST_P(FairShareEitherWay, FlowsKeepTheirProgressWhenTheyBecomeMany) {
  const ResourceId link = resource(100);
  start({{{link}}, uncapped, 200});
  solver.settle();
  advance(1);
  for (int flow = 1; flow < 100; ++flow) start({{{link}}, uncapped, 100});
  EXPECT_DOUBLE_EQ(solver.settle(), 101);
  EXPECT_EQ(advance(101).size(), 100);
}

TEST_F(FairShareTest, TheCheckOfInvariantsSeesSharesThatAreNotSettled) {
  const ResourceId link = resource(10);
  start({{{link}}, uncapped, 1});
  expect_fair();
  start({{{link}}, uncapped, 1});
  EXPECT_EQ(solver.broken_invariant(), "resource 0 is still dirty");
}

TEST_F(FairShareTest, TwinsAreOneFlowAndEndEachInItsTime) {
  solver = FairShare({.crowd = 0, .uses_matrix = false});
  const ResourceId link = resource(12);
  const FlowId bundle = start({{{link}}, uncapped, 6});
  EXPECT_EQ(start({{{link}}, uncapped, 3}), bundle);
  EXPECT_EQ(start({{{link}}, uncapped, 6}), start({{{link}}, uncapped, 6}));
  EXPECT_LE(solver.flow_count(), 2);
  EXPECT_DOUBLE_EQ(solver.settle(), 1);  // 3 a second each
  EXPECT_EQ(advance(1), std::vector<std::uint32_t>{1});
  EXPECT_DOUBLE_EQ(solver.settle(), 1.75);  // the 3 left, at 4 a second
  EXPECT_EQ(advance(1.75), (std::vector<std::uint32_t>{0, 2, 3}));
  EXPECT_EQ(solver.flow_count(), 0);
}

TEST_F(FairShareTest, FlowsThatDifferInAWeightAPenaltyOrACapAreNoTwins) {
  solver = FairShare({.crowd = 0, .uses_matrix = false});
  const ResourceId link = resource(12);
  const ResourceId other = resource(12);
  start({{{link}, {other}}, {.penalty = 1, .cap = 2}, 1});
  start({{{link}, {other, 0.05}}, {.penalty = 1, .cap = 2}, 1});
  start({{{link}, {other}}, {.penalty = 1, .cap = 3}, 1});
  start({{{link, 2}, {other, 2}}, {.penalty = 2, .cap = 1}, 1});
  EXPECT_EQ(solver.flow_count(), 4);
  expect_fair();
}

TEST_F(FairShareTest, WithAToleranceARepairWaitsUntilItsDeadline) {
  solver = FairShare({.tolerance = 0.05, .crowd = 3, .bundles_twins = false, .exact_effort = 0, .full_crowd = 1});
  const ResourceId link = resource(12);
  const FlowId first = start({{{link}}, {.cap = 12}, 600});
  start({{{link}}, {.cap = 12}, 600});
  EXPECT_DOUBLE_EQ(solver.settle(), 100);
  advance(1.1);
  // The last two flows would fill the link for 55 s, which grants 1.375 s. At 6 a second each, the flows gain half a
  // second a second, so three quarters of that last for 2.1 s. The next multiple of 2 s comes at 2 s.
  start({{{link}}, {.cap = 12}, 60});
  EXPECT_DOUBLE_EQ(solver.settle(), 2);
  EXPECT_DOUBLE_EQ(solver.share_of(first), 6);
  advance(2);
  EXPECT_DOUBLE_EQ(solver.settle(), 2 + (60 - 0.9 * 6) / 4);
  EXPECT_DOUBLE_EQ(solver.share_of(first), 4);
}

TEST_F(FairShareTest, WithAToleranceAFlowThatWouldJoinACrowdStartsAtARoundTime) {
  solver = FairShare({.tolerance = 0.05, .crowd = 20, .bundles_twins = false, .exact_effort = 0, .full_crowd = 1});
  const std::array links = {resource(20), resource(20)};
  for (int flow = 0; flow < 20; ++flow) start({{{links[0]}}, {.cap = 20}, 200});
  solver.settle();
  advance(1.1);
  const auto time_to_start = [&](std::size_t link, double work) {
    static constexpr double weight = 1;
    return solver.time_to_start(solver.prepare({{&links.at(link), 1}, &weight}, {.cap = 20}, work, {}));
  };
  // The crowd runs at 1 a second. So these may wait for 0.5 s, for 5 s, and for a twentieth of the crowd's 199 s.
  EXPECT_DOUBLE_EQ(time_to_start(0, 10), 1.5);
  EXPECT_DOUBLE_EQ(time_to_start(0, 100), 4);
  EXPECT_DOUBLE_EQ(time_to_start(0, 1e6), 8);
  EXPECT_DOUBLE_EQ(time_to_start(1, 100), 1.1);
}

TEST_F(FairShareTest, NoRepairWaitsWhileExactOnesHaveCostLittle) {
  solver = FairShare({.tolerance = 0.05, .crowd = 3, .bundles_twins = false});
  const ResourceId link = resource(12);
  for (int flows = 1; flows <= 6; ++flows) {
    const FlowId latest = start({{{link}}, {.cap = 12}, 600});
    solver.settle();
    EXPECT_DOUBLE_EQ(solver.share_of(latest), 12.0 / flows);
    advance(1.1 * flows);
  }
}

/// Each of 400 flows starts and ends on its own, and yet the link's work is off by less than the tolerance.
TEST_F(FairShareTest, WithAToleranceErrorsDoNotAddUp) {
  solver = FairShare({.tolerance = 0.005, .crowd = 1, .bundles_twins = false, .exact_effort = 0, .full_crowd = 1});
  const ResourceId link = resource(1);
  for (int flow = 0; flow < 400 && !HasFailure();) {
    while (running.size() < 20) start({{{link}}, {.cap = 1}, ++flow <= 20 ? flow / 20.0 : 1});
    advance(solver.settle());
  }
  const double work = 10.5 + (next_token - 20);
  const Seconds end = run_out();
  EXPECT_NEAR(end, work, 0.005 * work);
  EXPECT_GT(std::abs(end - work), 1e-6) << "no repair has waited";
}

/// Long flows on one link, beside short bursts on it, or on a second link that some of the long flows cross.
class FairShareWithBursts : public FairShareTest, public testing::WithParamInterface<std::uint32_t> {
 protected:
  /// When the flows that have only the first link end.
  Seconds end_of_long_flows(double tolerance) {
    solver =
        FairShare({.tolerance = tolerance, .crowd = 4, .bundles_twins = false, .exact_effort = 0, .full_crowd = 1});
    running.clear();
    now = 0;
    next_token = 0;
    const ResourceId first = resource(10);
    const ResourceId second = resource(4);
    for (int flow = 0; flow < 2; ++flow) start({{{first}}, uncapped, 400});
    for (int flow = 0; flow < 2; ++flow) start({{{first}, {second}}, uncapped, 1000});
    for (Seconds next_burst = 0.24; running.contains(0) && !HasFailure();) {
      advance(std::min(next_burst, solver.settle()));
      if (now < next_burst) continue;
      for (int flow = 0; flow < 6; ++flow) start({{{ResourceId{GetParam()}}}, uncapped, 0.04});
      next_burst += 0.25;
    }
    return now;
  }
};

TEST_P(FairShareWithBursts, LongFlowsEndWithinTheTolerance) {
  const Seconds exact = end_of_long_flows(0);
  EXPECT_NEAR(end_of_long_flows(0.01), exact, 0.01 * exact);
}

INSTANTIATE_TEST_SUITE_P(Links, FairShareWithBursts, testing::Values(0U, 1U));

class FairShareProperty : public FairShareTest, public testing::WithParamInterface<unsigned> {
 protected:
  int below(int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); }
  /// Odd seeds draw from a few round figures, so that levels often tie.
  double figure() { return GetParam() % 2 == 1 ? 1 + below(2) : 0.5 + below(100000) / 20000.0; }
  FairShare::Terms terms() { return {.penalty = figure(), .cap = below(4) == 0 ? figure() / 4 : 100}; }

  PlainFlow draw_flow() {
    std::map<ResourceId, double> weights;
    for (int hops = below(capacities.size() > 40 ? 120 : 6); hops > 0; --hops) {
      weights[static_cast<ResourceId>(below(static_cast<int>(capacities.size())))] += below(2) == 0 ? 1 : 0.05;
    }
    PlainFlow flow{.terms = terms(), .work = figure()};
    for (const auto& [link, weight] : weights) flow.uses.push_back({link, weight});
    return flow;
  }

  void change_a_capacity() {
    const auto link = static_cast<ResourceId>(below(static_cast<int>(capacities.size())));
    solver.change_capacity(link, capacities[index_of(link)] = figure());
    for (auto& [token, flow] : running) {
      if (std::ranges::count(flow.uses, link, &Use::resource) > 0) solver.change_terms(flow.id, flow.terms = terms());
    }
  }

  std::mt19937 random{GetParam()};
};

TEST_P(FairShareProperty, EqualsProgressiveFillingAfterEveryChange) {
  // Every tenth seed has very long routes.
  for (int count = GetParam() % 10 == 0 ? 60 : 1 + below(14); count > 0; --count) resource(figure());
  const auto crowd = 2 + static_cast<std::size_t>(below(24));
  for (int step = 0; step < 120 && !HasFailure(); ++step) {
    if (running.empty() || (running.size() < crowd && below(2) == 0)) {
      for (int burst = below(3) == 0 ? 1 + below(6) : 1; burst > 0; --burst) start(draw_flow());
    } else if (below(20) == 0) {
      change_a_capacity();
    } else {
      const Seconds due = solver.settle();
      advance(below(4) == 0 ? (now + due) / 2 : due);
    }
    expect_fair();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, FairShareProperty, testing::Range(0U, 100U));

class FairShareWithMatrix : public FairShareProperty {
 protected:
  /// Starts at least that many flows, and goes on until all have ended.
  void run_wave(int left) {
    while ((left > 0 || !running.empty()) && !HasFailure()) {
      if (left > 0 && (running.empty() || below(3) > 0)) {
        for (int burst = below(3) == 0 ? 1 + below(12) : 1; burst > 0; --burst, --left) start(draw_flow());
      } else {
        const Seconds due = solver.settle();
        advance(below(4) == 0 ? (now + due) / 2 : due);
      }
      if (running.size() < 20 || below(10) == 0) expect_fair();
    }
  }
};

/// The load comes in waves, so that the flows outgrow the matrix's rows or columns, and later return to it.
TEST_P(FairShareWithMatrix, EqualsProgressiveFillingAfterEveryChange) {
  solver = FairShare({.bundles_twins = GetParam() % 3 == 0, .uses_matrix = true});
  for (int count = GetParam() % 4 < 2 ? 40 : 1 + below(30); count > 0; --count) resource(figure());
  for (int wave = 0; wave < 4; ++wave) run_wave(wave == 1 && GetParam() % 5 == 0 ? 90 : 1 + below(25));
}

INSTANTIATE_TEST_SUITE_P(Seeds, FairShareWithMatrix, testing::Range(0U, 30U));

class FairShareWithTwins : public FairShareProperty {};

TEST_P(FairShareWithTwins, EqualsProgressiveFillingAfterEveryChange) {
  solver = FairShare({.crowd = GetParam() % 3, .uses_matrix = false});
  for (int count = 1 + below(6); count > 0; --count) resource(figure());
  std::vector<PlainFlow> kinds(1 + below(GetParam() % 4 == 0 ? 30 : 6));
  for (PlainFlow& kind : kinds) kind = draw_flow();
  kinds[0].uses = {{ResourceId{0}}};
  bool has_bundled = false;
  for (int step = 0; step < 100 && !HasFailure(); ++step) {
    if (running.empty() || (running.size() < 30 && below(2) == 0)) {
      for (int burst = 1 + below(5); burst > 0; --burst) {
        const PlainFlow& kind = kinds[below(4) == 0 ? 0 : below(static_cast<int>(kinds.size()))];
        start({kind.uses, kind.terms, figure()});
      }
    } else {
      const Seconds due = solver.settle();
      advance(below(4) == 0 ? (now + due) / 2 : due);
    }
    has_bundled |= solver.flow_count() < running.size();
    expect_fair();
  }
  EXPECT_TRUE(has_bundled);
}

INSTANTIATE_TEST_SUITE_P(Seeds, FairShareWithTwins, testing::Range(0U, 30U));

/// Dense traffic on a two-level tree, where the links nearly tie and groups are large enough to keep rows.
class FairShareUnderLoad : public FairShareProperty {
 protected:
  static constexpr int leaves = 3;
  static constexpr int hosts = 4 * leaves;

  /// Equal, or a hair apart, or unlike.
  double near(double round) {
    constexpr std::array spreads = {0.0, 1e-14, 1e-10, 0.5};
    return round * (1 + spreads[GetParam() % spreads.size()] * below(3));
  }

  /// Penalties span three orders of magnitude, as between a loopback and a route across a campus.
  FairShare::Terms load_terms() {
    constexpr std::array penalties = {1.0, 1.0, 2.0, 1e-3};
    constexpr std::array caps = {100.0, 100.0, 1.0, 0.25, 0.02};
    return {.penalty = near(penalties[below(GetParam() % 3 == 0 ? 4 : 3)]), .cap = near(caps[below(5)])};
  }

  void start_between(int from, int to) {
    std::map<int, double> weights;
    for (const auto& [up, down, weight] : {std::tuple(from, to, 1.0), std::tuple(to, from, 0.05)}) {
      weights[2 * up] += weight;
      weights[2 * down + 1] += weight;
      if (up / 4 == down / 4) continue;
      weights[2 * (hosts + up / 4)] += weight;
      weights[2 * (hosts + down / 4) + 1] += weight;
    }
    PlainFlow flow{.terms = load_terms(), .work = near(1 + below(2))};
    for (const auto& [link, weight] : weights) flow.uses.push_back({static_cast<ResourceId>(link), weight});
    start(flow);
  }

  /// From all hosts, to one or to a partner each.
  void start_burst() {
    const int target = below(hosts);
    const bool to_one = below(2) == 0;
    for (int from = 0; from < hosts; ++from) start_between(from, to_one ? target : (from + target) % hosts);
  }

  void change_a_bandwidth() {
    const auto link = static_cast<ResourceId>(below(static_cast<int>(capacities.size())));
    solver.change_capacity(link, capacities[index_of(link)] = near(below(2) == 0 ? 1 : 0.01 * (1 + below(400))));
    for (const auto& [token, flow] : running) {
      if (std::ranges::count(flow.uses, link, &Use::resource) > 0) solver.change_terms(flow.id, flow.terms);
    }
  }

  void change_some_terms() {
    for (auto& [token, flow] : running) {
      if (below(8) == 0) solver.change_terms(flow.id, flow.terms = load_terms());
    }
  }
};

TEST_P(FairShareUnderLoad, KeepsItsInvariantsAndStaysFair) {
  // The margin is in load, so a flow with a thousandth of its link has a share that is that much less exact.
  accuracy = 1e-7;
  for (int link = 0; link < 2 * (hosts + leaves); ++link) resource(near(link < 2 * hosts ? 1 : 2));
  for (int step = 0; step < 150 && !HasFailure(); ++step) {
    if (running.size() < 12 || (running.size() < 70 && below(6) == 0)) {
      for (int bursts = 1 + below(4); bursts > 0; --bursts) start_burst();
    } else if (below(10) == 0) {
      below(2) == 0 ? change_a_bandwidth() : change_some_terms();
    } else {
      advance(solver.settle());
    }
    solver.settle();
    ASSERT_EQ(solver.broken_invariant(), "") << "at step " << step;
    if (step % 30 == 0) expect_fair();
  }
}

/// `advance` checks the work, and the solver checks its invariants as it goes.
TEST_P(FairShareUnderLoad, WithAToleranceEveryFlowStillDoesJustItsWork) {
  solver = FairShare({.tolerance = 0.05, .crowd = 2, .exact_effort = 0, .full_crowd = 1});
  for (int link = 0; link < 2 * (hosts + leaves); ++link) resource(near(link < 2 * hosts ? 1 : 2));
  for (int step = 0; step < 100 && !HasFailure(); ++step) {
    if (running.size() < 12 || (running.size() < 50 && below(6) == 0)) start_burst();
    advance(solver.settle());
  }
  run_out();
  while (solver.settle() < unbounded) advance(solver.settle());
  EXPECT_EQ(solver.broken_invariant(), "");
}

INSTANTIATE_TEST_SUITE_P(Seeds, FairShareUnderLoad, testing::Range(0U, 36U));

}  // namespace
}  // namespace mpr
