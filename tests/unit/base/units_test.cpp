#include "base/units.h"

#include <gtest/gtest.h>

#include "base/types.h"

namespace mpr {
namespace {

double figure_value(std::string_view text, Quantity quantity) {
  return parse_figure(text, quantity).value_or(Figure{-1}).value();
}

TEST(Units, ReadsEachFamily) {
  EXPECT_EQ(figure_value("50us", Quantity::time), 50 * 1e-6);
  EXPECT_EQ(figure_value("2m", Quantity::time), 120);
  EXPECT_EQ(figure_value("1w", Quantity::time), 604800);
  EXPECT_EQ(figure_value("1.25GBps", Quantity::bandwidth), 1.25e9);
  EXPECT_EQ(figure_value("8kbps", Quantity::bandwidth), 1000);
  EXPECT_EQ(figure_value("2MiBps", Quantity::bandwidth), 2097152);
  EXPECT_EQ(figure_value("1.25E8", Quantity::bandwidth), 1.25e8);
  EXPECT_EQ(figure_value("2Ef", Quantity::speed), 2e18);
  EXPECT_EQ(figure_value("3gigaflops", Quantity::speed), 3e9);
  EXPECT_EQ(figure_value("1zettaflops", Quantity::speed), figure_value("1Zf", Quantity::speed));
}

TEST(Units, ForgivesWhatCanMeanOnlyOneThing) {
  EXPECT_EQ(figure_value(" +1 GBps ", Quantity::bandwidth), 1e9);
  EXPECT_EQ(figure_value("1Gflops", Quantity::speed), 1e9);
  EXPECT_EQ(figure_value("1GF", Quantity::speed), 1e9);
  EXPECT_EQ(figure_value("1MS", Quantity::time), 1e-3);
}

TEST(Units, RefusesTheRest) {
  for (const char* text : {"", "GBps", "1mbps", "1MBPS", "1KBps", "1,5GBps", "1GB", "1us", "nan", "inf", "1e999",
                           "1e300YBps", "+-1", "1Mfurlongs"}) {
    EXPECT_FALSE(parse_figure(text, Quantity::bandwidth)) << text;
  }
}

TEST(Units, WritesWhatSimGridReads) {
  EXPECT_EQ(to_text(*parse_figure("1.5 Gflops", Quantity::speed), Quantity::speed), "1.5Gf");
  EXPECT_EQ(to_text(*parse_figure("10Gibps", Quantity::bandwidth), Quantity::bandwidth), "10Gibps");
  EXPECT_EQ(to_text(*parse_figure("0.25", Quantity::time), Quantity::time), "0.25s");
}

TEST(Units, MultipliesAsOnPaper) {
  EXPECT_EQ(decimal_product(0.1, 3), 0.3);
  EXPECT_EQ(decimal_product(1.461517, 0.7), 1.0230619);
  EXPECT_EQ(decimal_product(1.0 / 3, 2), 2.0 / 3);
  EXPECT_EQ(decimal_product(5, 0), 0);
  EXPECT_EQ(decimal_product(5, unbounded), unbounded);
}

}  // namespace
}  // namespace mpr
