#include "replay/prefetcher.h"
#include "replay_fixture.h"

namespace mpr {
namespace {

using Timing = ReplayTest;

TEST_F(Timing, ComputationsShareTheCoresOfTheirHost) {
  platform = inline_cluster(1, std::string(round_figures) + " core='2'");
  EXPECT_DOUBLE_EQ(time_of("0 compute 2/1 compute 4/2 compute 4"), 5);  // 2/3 each for 3 s, then a core each
  EXPECT_DOUBLE_EQ(line_ends[1], 3);
}

TEST_F(Timing, ARendezvousHoldsTheSender) {
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 200000 6/1 compute 5/1 recv 0 0 200000 6"), 8);
  EXPECT_DOUBLE_EQ(line_ends[1], 8);
}

TEST_F(Timing, ADetachedMessageFreesTheSenderButLeavesOnlyOnceExpected) {
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 50000 6/1 compute 5/1 recv 0 0 50000 6"), 6.5);
  EXPECT_DOUBLE_EQ(line_ends[1], 0);
}

TEST_F(Timing, AnEagerMessageLeavesAtOnce) {
  settings.mpi.eager_below = 60000;
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 50000 6/1 compute 5/1 recv 0 0 50000 6"), 5);
}

TEST_F(Timing, AnEagerMessageNeverOvertakesOneOfTheSameEnvelope) {
  settings.mpi.eager_below = 1000;
  EXPECT_DOUBLE_EQ(time_of("0 isend 1 0 100000 6/0 isend 1 0 0 6/1 sleep 5/1 recv 0 0 100000 6/1 recv 0 0 0 6"), 7);
  EXPECT_DOUBLE_EQ(line_ends[4], 7);
}

TEST_F(Timing, AnEagerMessageTakesTheOldestReceive) {
  settings.mpi.eager_below = 1000;
  EXPECT_DOUBLE_EQ(time_of("0 irecv 1 0 0 6/0 irecv 1 0 100000 6/1 sleep 1/1 send 0 0 0 6/1 send 0 0 100000 6"), 3);
}

TEST_F(Timing, FlowsShareALinkAndTheSurvivorSpeedsUp) {
  EXPECT_DOUBLE_EQ(time_of("0 isend 1 0 100000 6/0 isend 2 0 300000 6/1 recv 0 0 100000 6/2 recv 0 0 300000 6"), 5);
  EXPECT_DOUBLE_EQ(line_ends[3], 3);
}

TEST_F(Timing, CrossTrafficTakesATwentieth) {
  settings.network.crosstraffic = true;
  EXPECT_DOUBLE_EQ(time_of("0 sendRecv 100000 1 100000 1 6 6/1 sendRecv 100000 0 100000 0 6 6"), 2.05);
}

/// Rank 0's incoming link has the weights 1 and 0.05 of the pair, and 1 of the third flow.
TEST_F(Timing, FlowsThatMirrorEachOtherShareWithAThirdAsTwo) {
  settings.network.crosstraffic = true;
  time_of(
      "0 irecv 2 0 200000 6/0 sendRecv 100000 1 100000 1 6 6/0 waitall/1 sendRecv 100000 0 100000 0 6 6/"
      "2 send 0 0 200000 6");
  EXPECT_DOUBLE_EQ(line_ends[2], 1 + 2.05);
  EXPECT_DOUBLE_EQ(line_ends[4], 1 + 2.05);
  EXPECT_DOUBLE_EQ(line_ends[5], 1 + 2.05 + 1);
}

/// The way back is ten times as far, so the first flow has ended before the second starts.
TEST_F(Timing, FlowsOverUnlikeWaysEachKeepTheirOwnTime) {
  settings.network.crosstraffic = true;
  platform = inline_platform(
      "<zone id='z' routing='Full'><host id='a' speed='1f'/><host id='b' speed='1f'/>"
      "<link id='near' bandwidth='100kBps' latency='1s'/><link id='far' bandwidth='100kBps' latency='10s'/>"
      "<route src='a' dst='b' symmetrical='NO'><link_ctn id='near'/></route>"
      "<route src='b' dst='a' symmetrical='NO'><link_ctn id='far'/></route></zone>");
  time_of("0 isend 1 0 100000 6/0 recv 1 0 100000 6/1 isend 0 0 100000 6/1 recv 0 0 100000 6");
  EXPECT_DOUBLE_EQ(line_ends[4], 2);
  EXPECT_DOUBLE_EQ(line_ends[2], 11);
}

TEST_F(Timing, TheTcpWindowCapsAFlow) {
  settings.network.tcp_gamma = 100000;
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 100000 6/1 recv 0 0 100000 6"), 3);
}

TEST_F(Timing, ARouteWithoutLinksTakesOnlyItsLatency) {
  platform = inline_platform(
      "<zone id='z' routing='Vivaldi'><host id='a' speed='1f' coordinates='0 0 0'/>"
      "<host id='b' speed='1f' coordinates='3000 4000 0'/></zone>");
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 1e9 6/1 recv 0 0 1e9 6"), 5);
}

TEST_F(Timing, InfinibandSlowsTheFlowsOfABusySender) {
  settings.network.sharing = NetworkSettings::Sharing::infiniband;
  settings.network.infiniband_penalties = {1, 2, 1};  // two flows: a quarter of the link each
  EXPECT_DOUBLE_EQ(time_of("0 isend 1 0 100000 6/0 isend 2 0 300000 6/1 recv 0 0 100000 6/2 recv 0 0 300000 6"), 7);
  EXPECT_DOUBLE_EQ(line_ends[3], 5);
}

TEST_F(Timing, TheConstantModelIgnoresSizeAndCompany) {
  settings.network.sharing = NetworkSettings::Sharing::none;
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 1e9 6/1 recv 0 0 1e9 6/2 compute 8"), 13.01);
}

TEST_F(Timing, OverheadsFallOnTheRightCalls) {
  settings.mpi.overheads = {SizeTable::constant(10), SizeTable::constant(100), SizeTable::constant(1000)};
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 0 6/1 recv 0 0 0 6"), 1011);
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 100000 6/1 recv 0 0 100000 6"), 2);
  EXPECT_DOUBLE_EQ(time_of("0 isend 1 0 100000 6/1 recv 0 0 100000 6"), 102);
}

TEST_F(Timing, AHostsPropertyReplacesAnOverhead) {
  platform = inline_platform(
      "<cluster id='c' prefix='n' suffix='' radical='0-1' speed='1f' bw='1Bps' lat='0.5s'>"
      "<prop id='smpi/os' value='0:7:0'/></cluster>");
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 1 6/1 recv 0 0 1 6"), 9);
}

TEST_F(Timing, AWildcardTakesTheOldestSend) {
  time_of("0 sleep 3/0 recv -555 0 1e6 6/0 recv -555 0 1e6 6/1 sleep 2/1 send 0 0 1e5 6/2 sleep 1/2 send 0 0 2e5 6");
  EXPECT_DOUBLE_EQ(line_ends[7], 6);
  EXPECT_DOUBLE_EQ(line_ends[5], 8);
}

TEST_F(Timing, TestsWaitLongerAfterEachMissAndLeaveTheWaitNothingToDo) {
  settings.mpi.test_delay = 1;
  time_of("0 irecv 1 0 3e5 6/0 test 1 0 0/0 test 1 0 0/0 test 1 0 0/0 wait 1 0 0/1 send 0 0 3e5 6");
  EXPECT_EQ(std::vector({line_ends[2], line_ends[3], line_ends[4], line_ends[5]}), std::vector({1.0, 3.0, 6.0, 6.0}));
}

TEST_F(Timing, AProbeComputesUntilASendIsQueued) {
  settings.mpi.probe_delay = 1;
  EXPECT_DOUBLE_EQ(time_of("0 recv 1 0 -1 6/1 sleep 4/1 send 0 0 1e5 6"), 8);  // looks at 1, 3 and 6
  settings.mpi.probe_delay = 0;
  EXPECT_DOUBLE_EQ(time_of("0 recv 1 0 -1 6/1 sleep 4/1 send 0 0 1e5 6"), 6);
}

TEST_F(Timing, TheNullProcessAndAnExchangeWithOneselfAreFree) {
  EXPECT_DOUBLE_EQ(time_of("0 send -666 0 1e6 6/0 irecv -666 0 1e6 6/0 waitall/0 sendRecv 1e6 0 1e6 0 6 6/0 sleep 1"),
                   1);
}

TEST_F(Timing, TheTotalCountsFromInit) {
  settings.ranks.init_delay = 2;
  EXPECT_DOUBLE_EQ(time_of("0 init/0 compute 3/0 finalize"), 3);
  EXPECT_DOUBLE_EQ(line_ends[2], 5);
}

TEST_F(Timing, RanksOfOneInstantGoOnInTheOrderOfTheirSteps) {
  time_of("0 barrier/1 barrier/2 barrier/3 barrier");
  EXPECT_EQ(line_order.front(), 1U);
  EXPECT_EQ(std::vector({line_ends[1], line_ends[2], line_ends[4]}), std::vector({1.0, 2.0, 2.0}));
  time_of("0 compute 0/0 sleep 0/1 isend 2 0 0 6/2 irecv 1 0 0 6");
  EXPECT_EQ(line_order, (std::vector<std::uint32_t>{3, 4, 1, 2}));
}

TEST_F(Timing, WaitanyCollectsTheFirstToFinish) {
  time_of(
      "# mpireplay trace 1/0 irecv 1 0 1e5 6 req=1/0 irecv 2 0 1e5 6 req=2/0 waitany req=1,2/0 waitany req=1,2/"
      "1 sleep 5/1 send 0 0 1e5 6/2 send 0 0 1e5 6");
  EXPECT_DOUBLE_EQ(line_ends[4], 2);
  EXPECT_DOUBLE_EQ(line_ends[5], 7);
}

TEST_F(Timing, ANonBlockingCollectiveGoesOnBehindAComputation) {
  EXPECT_DOUBLE_EQ(time_of("# mpireplay trace 1/0 ibcast 3e5 0 6 req=1/0 compute 3/0 wait req=1/"
                           "1 ibcast 3e5 0 6 req=1/1 compute 3/1 wait req=1"),
                   4);
}

TEST_F(Timing, CommunicatorsKeepTheirMessagesApart) {
  time_of(
      "# mpireplay trace 1/0 comm_create pair 0-1/0 isend 1 0 1e5 6/0 isend 1 0 3e5 6 comm=pair/"
      "1 comm_create pair 0-1/1 recv 0 0 3e5 6 comm=pair/1 recv 0 0 3e5 6");
  EXPECT_DOUBLE_EQ(line_ends[6], 4);
  EXPECT_DOUBLE_EQ(line_ends[7], 6);
}

TEST_F(Timing, LookingAheadInALargeReplayChangesNothing) {
  constexpr int ranks = Prefetcher::least_ranks;
  platform = inline_cluster(ranks, round_figures);
  std::string ring;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string own = std::to_string(rank);
    ring += own + " compute " + std::to_string(rank + 1) + "/";
    ring += own + " irecv " + std::to_string(rank % 2 == 0 ? (rank + ranks - 1) % ranks : any_source) + " 0 1e5 6/";
    ring += own + " isend " + std::to_string((rank + 1) % ranks) + " 0 1e5 6/";
    ring += own + " send -666 0 1 6/";
  }
  EXPECT_DOUBLE_EQ(time_of(ring), ranks + 2);
}

/// Hosts a and b, joined by link l, with one profile.
Platform pair_with_profile(const std::string& kind, const std::string& element, const std::string& points) {
  return inline_platform(
      "<zone id='z' routing='Full'><host id='a' speed='1f'/><host id='b' speed='1f'/>"
      "<link id='l' bandwidth='100kBps' latency='1s'/><route src='a' dst='b'><link_ctn id='l'/></route></zone>"
      "<trace id='t' periodicity='-1'>" +
      points + "</trace><trace_connect trace='t' kind='" + kind + "' element='" + element + "'/>");
}

TEST_F(Timing, ProfilesChangeWhatIsUnderWay) {
  platform = pair_with_profile("SPEED", "a", "1 0\n3 2");
  EXPECT_DOUBLE_EQ(time_of("0 compute 5"), 5);
  platform = pair_with_profile("BANDWIDTH", "l", "2 50000\n4 1e9");
  EXPECT_DOUBLE_EQ(time_of("0 send 1 0 3e5 6/1 recv 0 0 3e5 6"), 5);  // it keeps the cap that it began with
}

TEST_F(Timing, AFailureEndsTheReplayOnlyIfItMatters) {
  platform = pair_with_profile("LINK_AVAIL", "l", "2 0\n4 1");
  EXPECT_DOUBLE_EQ(time_of("0 sleep 5/0 send 1 0 1e5 6/1 recv 0 0 1e5 6"), 7);
  EXPECT_NE(failure_of("0 send 1 0 3e5 6/1 recv 0 0 3e5 6").find("link 'l' failed at 2.000000 s"), std::string::npos);
  platform = pair_with_profile("HOST_AVAIL", "b", "2 0");
  EXPECT_DOUBLE_EQ(time_of("0 compute 5/1 compute 1"), 5);
  EXPECT_NE(failure_of("0 compute 5/1 compute 3").find("host 'b' failed at 2.000000 s"), std::string::npos);
  platform = pair_with_profile("SPEED", "a", "1 0");
  EXPECT_NE(failure_of("0 compute 5").find("would never end"), std::string::npos);
}

TEST_F(Timing, WaitanyTakesTheOldestFinishedOfManyAndIsWokenOnlyWhileItWaits) {
  // Three messages arrive at 3 s, 2 s and 9 s. The receive in between ends at 6 s, whatever finishes meanwhile.
  time_of(
      "0 irecv 1 0 0 6/0 irecv 2 0 0 6/0 irecv 3 0 0 6/0 waitany/0 recv 4 0 0 6/0 waitany/0 waitany/"
      "1 sleep 2/1 send 0 0 0 6/2 sleep 1/2 send 0 0 0 6/3 sleep 8/3 send 0 0 0 6/4 sleep 5/4 send 0 0 0 6");
  EXPECT_EQ(std::vector({line_ends[4], line_ends[5], line_ends[6], line_ends[7]}), std::vector<Seconds>({2, 6, 6, 9}));
}

}  // namespace
}  // namespace mpr
