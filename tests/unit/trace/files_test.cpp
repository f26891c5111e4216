#include <algorithm>
#include <random>

#include "unit/trace/reading.h"

namespace mpr {
namespace {

class TraceFilesTest : public testing::Test {
 protected:
  TraceFilesTest() {
    folder_.write("run/a.txt", "0 compute 1\n");
    folder_.write("run/b c.txt", "1 compute 2\n");
  }
  Reading read(std::string_view name) const { return Reading(TraceRequest{.path = folder_.path(name)}); }
  /// Both ranks' lines, or what went wrong.
  std::string by_list(std::string_view list) const {
    folder_.write("run/list", list);
    const Reading trace = read("run/list");
    return trace.diagnostics().empty() ? trace.lines(0) + " / " + trace.lines(1) : trace.errors() + trace.warnings();
  }

  ScratchFolder folder_;
  const std::string both_ = "0 compute 1 / 1 compute 2";
};

TEST_F(TraceFilesTest, ListsComeInManyForms) {
  EXPECT_EQ(by_list("b c.txt\na.txt"), both_);
  EXPECT_EQ(by_list("# traces\r\n\r\n  a.txt  # first\r\n\"b c.txt\"\r\n"), both_);
  EXPECT_EQ(by_list("a.txt \"b c.txt\"\n"), both_);
  EXPECT_EQ(by_list("a.txt\nb c.txt\na.txt\n"), both_);
  EXPECT_EQ(by_list("/moved/from/run/a.txt\nrun\\b c.txt\n"), both_);
}

TEST_F(TraceFilesTest, MissingTraceIsNamedAtItsLine) {
  EXPECT_EQ(by_list("a.txt\ngone.txt\n"), "2: cannot read the trace 'gone.txt': No such file or directory");
  EXPECT_EQ(by_list("\n# nothing\n"), "0: this file holds no actions and names no traces");
}

TEST_F(TraceFilesTest, RankHasOneFile) {
  folder_.write("run/again.txt", "1 compute 2\n0 compute 3\n");
  EXPECT_EQ(by_list("a.txt\nagain.txt\n"), "2: lines of rank 0 are skipped here, since it has a file of its own");
  EXPECT_EQ(read("run").errors(), "2+1: rank 0 has lines in two files\n1+1: rank 1 has lines in two files");
}

TEST_F(TraceFilesTest, FolderStandsForItsTracesOrItsList) {
  folder_.write("run/hostfile", "n0\n");
  EXPECT_EQ(read("run").program().rank_count(), 2);
  EXPECT_EQ(read("run").said(Severity::notice), "0: this file is not a trace, and is skipped");
  folder_.write("run/traces.txt", "a.txt\n");
  EXPECT_EQ(read("run").program().rank_count(), 1);
  EXPECT_EQ(read("run").program().files().size(), 2U);
}

TEST_F(TraceFilesTest, FolderOfFoldersStandsForItsOnlyList) {
  folder_.write("index", "run/a.txt\nrun/b c.txt\n");
  folder_.write("hostfile", "n0\n");
  EXPECT_EQ(read(".").program().rank_count(), 2);
}

TEST_F(TraceFilesTest, DamagedTraceInAFolderIsNotPassedOver) {
  folder_.write("ranks/rank-0.txt", "0 compute 1\n");
  folder_.write("ranks/rank-1.txt", "");
  EXPECT_TRUE(holds(read("ranks").warnings(), "this trace is empty"));
  folder_.write("ranks/rank-1.txt", "1 compute 1\n" + std::string(8, '\0'));
  EXPECT_TRUE(holds(read("ranks").errors(), "rank-1.txt': it holds null bytes"));
}

TEST_F(TraceFilesTest, PlatformIsNoList) {
  EXPECT_EQ(by_list("<?xml version='1.0'?>\n<platform/>\n"), "0: this file is XML, not a trace or a list of traces");
}

TEST_F(TraceFilesTest, RecordingCutInALineIsExplained) {
  folder_.write("cut", with_header + "0 init\n0 send 0 1");
  const Reading trace = read("cut");
  EXPECT_TRUE(holds(trace.warnings(), "rank 0 ends without 'finalize'"));
  EXPECT_TRUE(holds(to_text(trace.diagnostics().back()), "the count is missing"));
  EXPECT_TRUE(holds(to_text(trace.diagnostics().back()), "may have been cut short"));
}

TEST_F(TraceFilesTest, LongLinesAreReadAndEndlessOnesRefused) {
  folder_.write("long", "0 compute 1\n0 compute" + std::string(1 << 20, ' ') + "2\n0 compute 3");
  EXPECT_EQ(read("long").lines(), "0 compute 1 / 0 compute 2 / 0 compute 3");
  folder_.write("endless", std::string(33 << 20, 'x'));
  EXPECT_TRUE(holds(read("endless").errors(), "a line is longer than the limit"));
}

TEST_F(TraceFilesTest, InterleavedRanksKeepTheirLinesOnAnyNumberOfThreads) {
  constexpr unsigned ranks = 37;
  std::mt19937 random(1);
  std::vector<std::vector<std::uint32_t>> numbers(ranks);
  std::string text = with_header;
  unsigned rank = 0;
  for (std::uint32_t number = 2; number < 60'000; ++number) {
    if (random() % (number < 30'000 ? 2 : 3000) == 0) rank = random() % ranks;
    const bool is_blank = random() % 10 == 0;
    const std::string action = number % 7 == 0 ? " location f.c " : number % 9001 == 0 ? " oops " : " compute ";
    text += is_blank ? "\n" : std::to_string(rank) + action + std::to_string(number) + '\n';
    if (!is_blank) numbers[rank].push_back(number);
  }
  const Reading alone(text, {.threads = 1});
  for (rank = 0; rank < ranks; ++rank) {
    const std::vector<Action> actions = alone.actions(static_cast<Rank>(rank));
    EXPECT_TRUE(std::ranges::equal(actions, numbers[rank], {}, &Action::line));
    EXPECT_TRUE(std::ranges::all_of(
        actions, [](const Action& a) { return a.kind != ActionKind::compute || a.amount == a.line; }));
  }
  const Reading together(text, {.keep_text = true, .threads = 5});
  EXPECT_EQ(together.program().digest(), alone.program().digest());
  EXPECT_EQ(together.errors(), alone.errors());
  EXPECT_NE(alone.errors(), "");
}

}  // namespace
}  // namespace mpr
