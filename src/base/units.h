#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mpr {

enum class Quantity : std::uint8_t { time, bandwidth, speed };

/// A value as a file writes it. The two parts stay apart, so that scaling rounds as editing the file would.
struct Figure {
  double number = 0;
  double unit = 1;  ///< In seconds, bytes/s or flop/s.

  double value() const { return number * unit; }
  Figure times(double factor) const;
};

/// The product of the decimals that `a` and `b` stand for, rounded once: 0.1 times 3 is 0.3.
double decimal_product(double a, double b);

/// Reads text that is one finite number and nothing else.
std::optional<double> parse_finite(std::string_view text);

/// Reads a finite number with an optional unit, such as "1.25GBps" or "50 us".
std::optional<Figure> parse_figure(std::string_view text, Quantity quantity);

/// With a unit that SimGrid knows, and so that it reads back as the same value.
std::string to_text(const Figure& figure, Quantity quantity);

/// A remedy that says how to write the quantity.
std::string_view how_to_write(Quantity quantity);

}  // namespace mpr
