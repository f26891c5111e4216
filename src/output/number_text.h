#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

// Each `put` writes at `out`, where the caller has made room, and returns the end of what it wrote.

namespace mpr {

inline constexpr int most_decimals = 30;
/// The longest text of `put_fixed`: a sign, 309 digits, a point and the decimals.
inline constexpr std::size_t longest_fixed = 311 + most_decimals;

inline char* put(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

inline char* put_integer(char* out, std::int64_t number) { return std::to_chars(out, out + 20, number).ptr; }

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
