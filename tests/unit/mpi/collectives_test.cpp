#include <gtest/gtest.h>

#include <memory>

#include "mpi/collectives/steps.h"
#include "unit/mpi/collectives_world.h"

namespace mpr {
namespace {

/// "s1:8" and "r1:8" block, "S" and "R" do not; "x1:8/2:4" is an exchange; "w" waits for one and "W" for all.
std::string spelt(Schedule schedule) {
  std::string text;
  while (const Step* step = schedule.next()) {
    const std::string message = std::to_string(step->peer) + ":" + std::to_string(step->bytes);
    if (!text.empty()) text += ' ';
    switch (step->kind) {
      case Step::Kind::send: text += "s" + message; break;
      case Step::Kind::recv: text += "r" + message; break;
      case Step::Kind::isend: text += "S" + message; break;
      case Step::Kind::irecv: text += "R" + message; break;
      case Step::Kind::exchange:
        text += "x" + message + "/" + std::to_string(step->source) + ":" + std::to_string(step->source_bytes);
        break;
      case Step::Kind::wait: text += "w"; break;
      case Step::Kind::compute: text += "compute"; break;
      case Step::Kind::turn_around: text += "turn"; break;
      case Step::Kind::wait_all: text += "W"; break;
    }
  }
  return text;
}

std::string steps_under(const std::string& key, const std::string& name, Rank size, Rank member,
                        const CollectiveCase& call) {
  CollectiveWorld world(choosing(key, name), hosts_in_blocks(size, 1));
  return spelt(world.schedule(call, member));
}

std::string default_steps(Rank size, Rank member, const CollectiveCase& call) {
  return steps_under("coll-selector", "default", size, member, call);
}

Schedule nested_sends(Rank depth, std::shared_ptr<int> token) {
  co_yield coll::send(depth, 0);
  if (depth > 0) co_yield nested_sends(depth - 1, token);
  co_yield coll::recv(depth, 0);
}

TEST(Schedule, RunsAYieldedScheduleInPlace) {
  EXPECT_EQ(spelt(nested_sends(2, nullptr)), "s2:0 s1:0 s0:0 r0:0 r1:0 r2:0");
  EXPECT_EQ(Schedule().next(), nullptr);
}

TEST(Schedule, FreesEveryLevelWhenDroppedHalfway) {
  const auto token = std::make_shared<int>();
  {
    Schedule schedule = nested_sends(5, token);
    for (int i = 0; i < 3; ++i) ASSERT_NE(schedule.next(), nullptr);
    EXPECT_GE(token.use_count(), 4);
  }
  EXPECT_EQ(token.use_count(), 1);
}

TEST(DefaultCollectives, BroadcastDownABinomialTreeFromTheRoot) {
  const CollectiveCase call{.kind = CollectiveKind::bcast, .count = 3, .unit = 8, .root = 2};
  EXPECT_EQ(default_steps(7, 2, call), "s6:24 s4:24 s3:24");
  EXPECT_EQ(default_steps(7, 6, call), "r2:24 s1:24 s0:24");
  EXPECT_EQ(default_steps(7, 1, call), "r6:24");
}

TEST(DefaultCollectives, ComputeAfterTheirMessagesIfThereAreFlops) {
  CollectiveCase call{.kind = CollectiveKind::allreduce, .count = 5};
  EXPECT_EQ(default_steps(3, 0, call), "R1:5 R2:5 W turn s2:5 s1:5");
  call.flops = 1;
  EXPECT_EQ(default_steps(3, 1, call), "S0:5 W r0:5 compute");
}

TEST(DefaultCollectives, RelayAReduceScatterToMembersWithoutAPartner) {
  const CollectiveCase call{.kind = CollectiveKind::reducescatter, .counts = {1, 2, 4}};
  EXPECT_EQ(default_steps(3, 0, call), "x1:6/1:5 x2:4/2:3 s1:3");
  EXPECT_EQ(default_steps(3, 1, call), "x0:5/0:6 r0:3");
}

TEST(DefaultCollectives, ShiftWherePairsNeedAPowerOfTwo) {
  const CollectiveCase call{.kind = CollectiveKind::alltoall, .count = 600000};
  EXPECT_EQ(default_steps(3, 0, call), "x1:600000/2:600000 x2:600000/1:600000");
}

TEST(DefaultCollectives, ShowAShortOwnBlockAsAnExchangeWithOneself) {
  CollectiveWorld world({}, hosts_in_blocks(1, 1));
  const Action action{.kind = ActionKind::collective,
                      .send = {.count = 9},
                      .receive = {.count = 8},
                      .collective = {CollectiveKind::alltoall}};
  EXPECT_EQ(spelt(world.collectives().schedule(action)), "x0:9/0:8");
}

TEST(NonBlockingCollectives, AreOneBatchUnlessAnAlgorithmIsChosen) {
  const CollectiveCase call{.kind = CollectiveKind::allreduce, .count = 5, .form = ActionKind::icollective};
  EXPECT_EQ(default_steps(3, 1, call), "S0:5 R0:5 S2:5 R2:5 W");
  EXPECT_EQ(steps_under("allreduce", "rdb", 3, 1, call), "r0:5 x2:5/2:5 s0:5");
}

TEST(CollectivesOf2013, ComputeInTheMiddleOfAnAllreduceAndAlwaysAfterAReduce) {
  EXPECT_EQ(steps_under("coll-selector", "2013", 7, 1, {.kind = CollectiveKind::allreduce, .count = 5}),
            "s0:5 compute r0:5 S5:5 S6:5 W");
  EXPECT_EQ(steps_under("coll-selector", "2013", 7, 1, {.kind = CollectiveKind::reduce, .count = 5}), "s0:5 compute");
}

TEST(CollectivesOf2013, ReportToTheParentFirstInABarrier) {
  EXPECT_EQ(steps_under("coll-selector", "2013", 6, 1, {}), "s0:1 R5:1 W r0:1 S5:1 W");
}

TEST(NamedAlgorithms, RabenseifnerGivesTheRemainderToTheLastBlock) {
  const CollectiveCase call{.kind = CollectiveKind::allreduce, .count = 11};
  EXPECT_EQ(steps_under("allreduce", "rab_rdb", 5, 4, call), "x3:4/3:7 x2:2/2:5 x2:5/2:2 x3:7/3:4");
  EXPECT_EQ(steps_under("allreduce", "rab_rdb", 5, 0, call), "s1:11 r1:11");
}

TEST(NamedAlgorithms, RecursiveHalvingSendsAHalfThatGetsNothingBack) {
  const CollectiveCase call{.kind = CollectiveKind::reducescatter, .counts = {0, 7}};
  EXPECT_EQ(steps_under("reduce_scatter", "ompi_basic_recursivehalving", 2, 0, call), "s1:7 w");
}

TEST(NamedAlgorithms, OverrideTheSelectorAlsoInsideOtherAlgorithms) {
  CollectiveSettings settings = choosing("coll-selector", "ompi");
  settings.algorithms = {{"allreduce", {.value = "redbcast"}}, {"bcast", {.value = "flattree"}}};
  CollectiveWorld world(settings, hosts_in_blocks(3, 1));
  EXPECT_EQ(spelt(world.schedule({.kind = CollectiveKind::allreduce, .count = 5}, 0)), "r2:5 r1:5 S1:5 S2:5 W");
}

TEST(NodeAwareAlgorithms, DiscoverTheNodesInTheFirstBlockingCallAlone) {
  CollectiveWorld world(choosing("coll-selector", "mpich"), hosts_in_blocks(4, 2));
  CollectiveCase call{.kind = CollectiveKind::allreduce, .count = 5, .form = ActionKind::icollective};
  const std::string two_levels = "x3:5/3:5 x0:5/0:5 s3:5";
  const std::string discovery = "x3:4/1:4 x0:4/0:4 x1:4/3:4 x0:4/0:4 s3:2 x3:2/3:2 S0:4 W r0:4 s3:4 ";
  EXPECT_EQ(spelt(world.schedule(call, 2)), two_levels);
  call.form = ActionKind::collective;
  EXPECT_EQ(spelt(world.schedule(call, 2)), discovery + two_levels);
  EXPECT_EQ(spelt(world.schedule(call, 2)), two_levels);
}

TEST(NodeAwareAlgorithms, GatherFromNodesOfUnlikeSize) {
  CollectiveWorld world(choosing("gather", "mvapich2_two_level"), hosts_in_blocks(5, 3));
  const CollectiveCase call{.kind = CollectiveKind::gather, .count = 10, .root = 4, .form = ActionKind::icollective};
  EXPECT_EQ(spelt(world.schedule(call, 0)), "r1:10 r2:10 S3:30 W");
  EXPECT_EQ(spelt(world.schedule(call, 3)), "r4:10 R0:30 W s4:50");
  EXPECT_EQ(spelt(world.schedule(call, 4)), "s3:10 r3:50");
}

TEST(Mvapich2Selector, GathersDownATreeUntilAnotherCallHasDiscoveredTheNodes) {
  CollectiveWorld world(choosing("coll-selector", "mvapich2"), hosts_in_blocks(4, 1));
  const CollectiveCase gather{.kind = CollectiveKind::gather, .count = 10};
  EXPECT_EQ(spelt(world.schedule(gather, 0)), "r1:10 r2:20");
  spelt(world.schedule({.kind = CollectiveKind::bcast, .count = 1}, 0));
  EXPECT_EQ(spelt(world.schedule(gather, 0)), "r1:10 r2:10 r3:10");
}

TEST(Mvapich2Selector, DoublesASmallAllgatherOnNodesOfSixteen) {
  CollectiveWorld world(choosing("coll-selector", "mvapich2"), hosts_in_blocks(32, 16));
  EXPECT_EQ(spelt(world.schedule({.kind = CollectiveKind::allgather, .count = 1, .form = ActionKind::icollective}, 0)),
            "x1:1/1:1 x2:2/2:2 x4:4/4:4 x8:8/8:8 x16:16/16:16");
}

std::string openmpi4_steps(Rank size, Rank member, const CollectiveCase& call) {
  return steps_under("coll-selector", "openmpi-4", size, member, call);
}

TEST(OpenMpi4Selector, PostsAnExchangesReceiveFirstAndBlocksInItsSend) {
  EXPECT_EQ(openmpi4_steps(4, 1, {.kind = CollectiveKind::allgather, .count = 5}), "R0:5 s0:5 w R3:10 s3:10 w");
}

TEST(OpenMpi4Selector, HalvesALongVectorWithTheOddElementInTheUpperHalf) {
  EXPECT_EQ(openmpi4_steps(5, 0, {.kind = CollectiveKind::allreduce, .count = 8195}),
            "R1:4097 s1:4098 w r1:4098 R2:4097 s2:4098 w R3:2048 s3:2049 w R3:2049 s3:2048 w R2:4098 s2:4097 w "
            "s1:8195");
}

TEST(OpenMpi4Selector, IsLinearWhereAVectorHasTooFewElementsToHalve) {
  EXPECT_EQ(openmpi4_steps(32, 9, {.kind = CollectiveKind::allreduce, .count = 31, .unit = 8}), "s0:248 r0:248");
}

TEST(OpenMpi4Selector, PostsOneReceiveAheadInAReduction) {
  EXPECT_EQ(openmpi4_steps(64, 8, {.kind = CollectiveKind::reduce, .count = 3}), "R9:3 R10:3 w R12:3 w w s0:3");
}

TEST(OpenMpi4Selector, SplitsABroadcastOnHundredsOfRanks) {
  EXPECT_EQ(openmpi4_steps(256, 1, {.kind = CollectiveKind::bcast, .count = 16385}),
            "R0:8193 w s3:8193 s5:8193 R2:8192 s2:8193 w");
}

TEST(OpenMpi4Selector, StartsOnAMillionRanksWithoutLearningThePlacement) {
  EXPECT_EQ(openmpi4_steps(1'000'000, 21, {.kind = CollectiveKind::bcast, .count = 8, .root = 5}),
            "r5:8 S25:8 S29:8 S33:8 S22:8 S23:8 S24:8 W");
}

TEST(OpenMpi4Selector, RunsNonBlockingCallsInRounds) {
  CollectiveCase call{.form = ActionKind::icollective};
  EXPECT_EQ(openmpi4_steps(3, 0, call), "S1:0 R2:0 W S2:0 R1:0 W");
  call = {.kind = CollectiveKind::allreduce, .count = 8, .form = ActionKind::icollective};
  EXPECT_EQ(openmpi4_steps(8, 2, call), "R3:8 W S0:8 R0:8 W S6:8 W");
  call = {.kind = CollectiveKind::bcast, .count = 8, .root = 1, .form = ActionKind::icollective};
  EXPECT_EQ(openmpi4_steps(8, 0, call), "R1:8 W S3:8 S5:8 W");
}

Diagnostic refusal_of_choice(const std::string& key, const std::string& name) {
  try {
    const CollectiveWorld world(choosing(key, name), hosts_in_blocks(1, 1));
  } catch (const Error& error) {
    return error.diagnostic();
  }
  return {};
}

TEST(CollectiveChoices, AnUnknownNameIsRefusedWithThoseThatWeHave) {
  const Diagnostic algorithm = refusal_of_choice("gather", "ompi_binomal");
  EXPECT_EQ(algorithm.message, "smpi/gather has no choice named 'ompi_binomal'");
  EXPECT_EQ(
      algorithm.remedy,
      "did you mean 'ompi_binomial'? use one of: default, ompi, mpich, mvapich2, impi, openmpi-4, mvapich2_two_level, "
      "ompi_basic_linear, ompi_binomial, ompi_linear_sync");
  EXPECT_EQ(refusal_of_choice("coll-selector", "automatic").remedy,
            "use one of: default, ompi, mpich, mvapich2, impi, openmpi-4, 2013");
}

}  // namespace
}  // namespace mpr
