#include "replay_fixture.h"

namespace mpr {
namespace {

using Faults = ReplayTest;

TEST_F(Faults, ADeadlockShowsItsCycleAndTheNearMiss) {
  EXPECT_EQ(failure_of("0 isend 1 7 1e6 6/0 wait 0 1 7/1 recv 0 8 1e6 6"),
            "mpireplay: error: deadlock at 0.000000 s: 2 of 2 ranks can never go on, and 2 wait in a cycle\n"
            "t.txt:2: note: rank 0 waits for rank 1 to receive its 1000000 bytes with tag 7 (posted at line 1)\n"
            "    | 0 wait 0 1 7\n"
            "t.txt:3: note: rank 1 waits for a message from rank 0 with tag 8\n"
            "    | 1 recv 0 8 1e6 6\n"
            "t.txt:3: note: near miss: rank 0 sends tag 7, rank 1 expects tag 8\n"
            "    | 1 recv 0 8 1e6 6\n"
            "  remedy: if the near miss was meant to match, make its two lines agree\n");
}

TEST_F(Faults, ADeadlockShowsTheChainToARankThatEnded) {
  EXPECT_EQ(failure_of("0 recv 1 0 1 6/1 recv 2 0 1 6/2 compute 3"),
            "mpireplay: error: deadlock at 3.000000 s: 2 of 3 ranks can never go on\n"
            "t.txt:1: note: rank 0 waits for a message from rank 1 with tag 0\n"
            "    | 0 recv 1 0 1 6\n"
            "t.txt:2: note: rank 1 waits for a message from rank 2 with tag 0\n"
            "    | 1 recv 2 0 1 6\n"
            "t.txt:3: note: rank 2 has ended, after this line\n"
            "    | 2 compute 3\n"
            "  remedy: look for a missing send or receive, or for a trace that was cut short\n");
}

TEST_F(Faults, ALongCycleStaysShort) {
  constexpr int ranks = 1000;
  std::string ring;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::string own = std::to_string(rank);
    ring += own + " send " + std::to_string((rank + 1) % ranks) + " 0 1e6 6/";
    ring += own + " recv " + std::to_string((rank + ranks - 1) % ranks) + " 0 1e6 6/";
  }
  const std::string text = failure_of(ring);
  EXPECT_NE(text.find("1000 wait in a cycle"), std::string::npos);
  EXPECT_NE(text.find("these sends each wait for their receive"), std::string::npos);
  EXPECT_LT(std::ranges::count(text, '\n'), 20);
}

TEST_F(Faults, ProbingForWhatNeverComesIsADeadlock) {
  for (const double delay : {1.0, 0.0}) {
    settings.mpi.probe_delay = delay;
    const std::string text = failure_of("0 recv 1 0 -1 6/1 recv 0 0 -1 6");
    EXPECT_NE(text.find("2 wait in a cycle"), std::string::npos) << text;
  }
}

TEST_F(Faults, AShortReceiveShowsBothLines) {
  EXPECT_EQ(failure_of("0 send 1 0 100 6/1 recv -555 0 10 6"),
            "t.txt:2: error: rank 1 has room for 10 bytes, but rank 0 sends it 100\n"
            "    | 1 recv -555 0 10 6\n"
            "t.txt:1: note: the message is sent here\n"
            "    | 0 send 1 0 100 6\n"
            "  remedy: make the receive at least as large as the send; if they were not meant for each other, give "
            "them different tags\n");
}

TEST_F(Faults, DatatypesMustAgreeUnlessOneIsUntyped) {
  EXPECT_NE(failure_of("0 send 1 0 1 1/1 recv 0 0 1 5").find("expects datatype 5, but rank 0 sends it datatype 1"),
            std::string::npos);
  EXPECT_EQ(failure_of("0 send 1 0 1 1/1 recv 0 0 4 6"), "no failure");
}

TEST_F(Faults, UnreceivedMessagesDrawOneWarning) {
  const ReplayResult result = run("0 send 1 0 1 6/0 send 1 1 1 6/1 compute 2");
  EXPECT_DOUBLE_EQ(result.simulated_time, 2);
  ASSERT_EQ(result.warnings.size(), 1U);
  EXPECT_EQ(result.warnings[0].message, "rank 1 never receives this message from rank 0 (2 such messages in all)");
  EXPECT_EQ(result.warnings[0].where.number, 1U);
}

TEST_F(Faults, TheFinalizeOf2013DoesNotWaitForEverForAnUnreceivedMessage) {
  settings.ranks.ending = RankSettings::Ending::abandon_then_barrier;
  EXPECT_DOUBLE_EQ(time_of("0 isend 1 0 1e6 6/1 compute 2"), 2);
}

TEST_F(Faults, AMissingRouteNamesTheHostsAndTheLine) {
  platform = inline_platform("<zone id='z' routing='Full'><host id='a' speed='1f'/><host id='b' speed='1f'/></zone>");
  EXPECT_EQ(failure_of("0 send 1 0 1 6/1 recv 0 0 1 6"),
            "mpireplay: error: the platform has no route from host 'a' to host 'b'\n"
            "t.txt:1: note: rank 0 sends to rank 1 here\n"
            "    | 0 send 1 0 1 6\n"
            "  remedy: declare that route, or put the ranks on connected hosts\n");
}

}  // namespace
}  // namespace mpr
