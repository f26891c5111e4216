#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

// Each `put` writes at `out`, where the caller has made room, and returns the end of what it wrote.

namespace mpr {

inline constexpr int most_decimals = 30;
/// The longest text of `put_fixed`: a sign, 309 digits, a point and the decimals.
inline constexpr std::size_t longest_fixed = 311 + most_decimals;

/// Most texts here are a word or two long, and calls of memcpy for them took a twelfth of a run with the verbose log.
inline char* put(char* out, std::string_view text) {
  const auto copy_both_ends = [&](std::size_t bytes) {
    std::memcpy(out, text.data(), bytes);
    std::memcpy(out + text.size() - bytes, text.data() + text.size() - bytes, bytes);
  };
  if (text.size() < 8 || text.size() > 32) {
    std::memcpy(out, text.data(), text.size());
  } else if (text.size() <= 16) {
    copy_both_ends(8);
  } else {
    copy_both_ends(16);
  }
  return out + text.size();
}

/// The eight digits of a number below 10^8, a byte each and the first lowest. All are found at once, by halving the
/// parts of the word three times; each multiplication and shift is a division that is exact in its range.
constexpr std::uint64_t eight_digits(std::uint64_t number) {
  const std::uint64_t fours = number / 10'000 | number % 10'000 << 32;
  const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007f'0000007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f000f'000f000f;
  return tens | (twos - 10 * tens) << 8;
}

inline void put_digits(char* out, std::uint64_t digits, std::size_t count) {
  static_assert(std::endian::native == std::endian::little);
  digits |= 0x30303030'30303030;
  std::memcpy(out, &digits, count);
}

/// Needs room for 20 bytes. With std::to_chars alone, integers were the largest cost of a Paje file.
inline char* put_integer(char* out, std::int64_t number) {
  if (number < 0 || number >= 100'000'000) return std::to_chars(out, out + 20, number).ptr;
  if (number < 10) {
    *out = static_cast<char>('0' + number);
    return out + 1;
  }
  const std::uint64_t digits = eight_digits(static_cast<std::uint64_t>(number));
  const int leading_zeros = std::countr_zero(digits) / 8;
  put_digits(out, digits >> 8 * leading_zeros, 8);
  return out + 8 - leading_zeros;
}

/// Exactly what printf's %.Nf gives.
char* put_fixed(char* out, double number, int decimals = 6);

/// The text of the clock, which many lines in a row share.
class ClockText {
 public:
  explicit ClockText(int decimals = 6) : decimals_(decimals) {}

  std::string_view at(double now) {
    if (now != now_) {
      now_ = now;
      length_ = static_cast<std::size_t>(put_fixed(text_.data(), now, decimals_) - text_.data());
    }
    return {text_.data(), length_};
  }

 private:
  int decimals_;
  double now_ = -1;
  std::size_t length_ = 0;
  std::array<char, longest_fixed> text_{};
};

}  // namespace mpr
