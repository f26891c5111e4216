#include "output/number_text.h"

#include <cmath>

namespace mpr {

char* put_fixed(char* out, double number, int decimals) {
  constexpr std::uint32_t million = 1'000'000;
  // Below 2^52 every half is a double, so the rounded product is on the same side of a half as the exact one,
  // unless it lands on it.
  const double scaled = number * million;
  if (decimals == 6 && !std::signbit(number) && scaled < 0x1p52) {
    const auto below = static_cast<std::int64_t>(scaled);
    const double excess = scaled - static_cast<double>(below);
    if (excess != 0.5) {
      const std::int64_t micros = below + (excess > 0.5 ? 1 : 0);
      char* point = put_integer(out, micros / million);
      *point = '.';
      put_digits(point + 1, eight_digits(static_cast<std::uint64_t>(micros % million)) >> 16, 6);
      return point + 7;
    }
  }
  return std::to_chars(out, out + longest_fixed, number, std::chars_format::fixed, decimals).ptr;
}

}  // namespace mpr
