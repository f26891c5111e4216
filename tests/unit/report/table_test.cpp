#include "report/table.h"

#include <gtest/gtest.h>

#include "report/figures.h"
#include "report/html.h"

namespace mpr {
namespace {

TEST(Figures, HaveFourDigitsAndAUnit) {
  EXPECT_EQ(time_text(19.6916), "19.69 s");
  EXPECT_EQ(time_text(1834.67), "1835 s");
  EXPECT_EQ(time_text(-0.0032041), "-3.204 ms");
  EXPECT_EQ(bytes_text(479'260'800), "479.3 MB");
  EXPECT_EQ(bytes_text(8), "8 B");
  EXPECT_EQ(count_text(2'006'004, "message"), "2,006,004 messages");
  EXPECT_EQ(count_text(1, "rank"), "1 rank");
}

TEST(Figures, RoundIntoTheNextUnit) {
  EXPECT_EQ(time_text(0.99996), "1.000 s");
  EXPECT_EQ(time_text(9.9996), "10.00 s");
  EXPECT_EQ(bytes_text(999'984), "1.000 MB");
}

TEST(Figures, ShowRoundingNoiseAsZero) {
  EXPECT_EQ(time_text(-1e-15), "0 s");
  EXPECT_EQ(percent_text(-1e-9), "0.0%");
}

TEST(Table, AlignsByWidthOnTheScreenAndEscapesControls) {
  const Table table{{{"Name", Column::Kind::text}, {"Time"}},
                    {{{"é日本"}, time_cell(1)}, {{.text = "\x1b", .indent = 1}, {}}}};
  EXPECT_EQ(to_text(table, 1),
            " Name       Time\n"
            " é日本   1.000 s\n"
            "   \\x1b        -\n");
}

TEST(Table, TakesBytesThatAreNoUtf8) {
  EXPECT_EQ(to_text(Table{{{"N", Column::Kind::text}}, {{{"caf\xe9"}}}}), "N\ncaf\xe9\n");
}

TEST(Html, KeepsTextAndDataFromBecomingMarkup) {
  const std::string page = to_html(Page{.title = "<b>'{{body}}\"&", .body = "BODY", .data = R"(["</script>"])"});
  EXPECT_NE(page.find("<title>&lt;b&gt;&#39;{{body}}&quot;&amp;</title>"), std::string::npos);
  EXPECT_NE(page.find(R"(["\u003c/script>"]</script>)"), std::string::npos);
}

}  // namespace
}  // namespace mpr
