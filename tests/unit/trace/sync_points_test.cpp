#include <fmt/core.h>

#include "reading.h"

namespace mpr {
namespace {

/// The line of each of a rank's kept sync points.
std::vector<std::uint32_t> kept_lines(const Program& program, Rank rank) {
  std::vector<std::uint32_t> lines;
  for (std::size_t point = 0; point < program.kept_sync_points(); ++point) {
    ActionCursor cursor = program.kept_sync_point(rank, point);
    Action action;
    EXPECT_TRUE(program.read(cursor, action) && synchronises_all(action, program.communicators()));
    lines.push_back(action.line);
  }
  return lines;
}

TEST(SyncPoints, AreTheAllreducesAndBarriersOfAllRanks) {
  const Reading reading(with_header +
                        "0 barrier / 0 bcast 1 / 0 comm_create all 0-1 / 0 allreduce 1 0 0 comm=all / "
                        "0 comm_create own 0 / 0 barrier comm=own / "
                        "1 barrier / 1 bcast 1 / 1 comm_create all 0-1 / 1 allreduce 1 0 0 comm=all");
  ASSERT_EQ(reading.errors(), "");
  EXPECT_EQ(kept_lines(reading.program(), 0), (std::vector<std::uint32_t>{2, 5}));
  EXPECT_EQ(kept_lines(reading.program(), 1), (std::vector<std::uint32_t>{8, 11}));
}

TEST(SyncPoints, AreThinnedOutEvenlyInALongProgram) {
  std::string text;
  for (int step = 0; step < 1000; ++step) text += fmt::format("0 compute {}\n0 barrier\n", step);
  std::vector<std::uint32_t> every_eighth;
  for (std::uint32_t line = 2; line <= 2000; line += 16) every_eighth.push_back(line);
  for (const bool keep_text : {false, true}) {
    const Reading reading(text, {.keep_text = keep_text});
    EXPECT_EQ(reading.program().sync_stride(), 8U);
    EXPECT_EQ(kept_lines(reading.program(), 0), every_eighth);
  }
}

TEST(SyncPoints, AreNotKeptIfARankDependsOnOrderOrOnThePast) {
  const auto kept_with = [](const std::string& lines) {
    return Reading(with_header + "0 barrier / 0 send 1 0 1 6 / 1 barrier / " + lines).program().kept_sync_points();
  };
  EXPECT_EQ(kept_with("1 recv 0 0 1 6"), 1U);
  for (const char* lines : {"1 recv -555 0 1 6", "1 recv 0 -444 1 6", "1 recv 0 0 -1 6", "1 irecv 0 0 1 6 / 1 waitany",
                            "1 irecv 0 0 1 6 / 1 testall", "1 recv 0 0 1 6 / 1 init", "1 recv 0 0 1 6 / 1 barrier"})
    EXPECT_EQ(kept_with(lines), 0U) << lines;
}

}  // namespace
}  // namespace mpr
