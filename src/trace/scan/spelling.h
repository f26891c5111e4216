#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The words of a line. Functions that take a pointer rely on a '\n' to stop them.
namespace mpr {

constexpr bool is_blank_or_end(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_blank(char c) { return is_blank_or_end(c) && c != '\n'; }
constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

inline const char* skip_blanks(const char* at) {
  while (is_blank(*at)) ++at;
  return at;
}

inline const char* end_of_line(const char* at) {
  while (*at != '\n') ++at;
  return at;
}

/// Moves past digits. The value wraps round if they are many.
inline std::uint64_t take_digits(const char*& at) {
  std::uint64_t value = 0;
  for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10; ++at) {
    value = value * 10 + digit;
  }
  return value;
}

/// Moves past the next word and returns it, with its quotes if it has any. Empty at a comment or the line's end.
std::string_view next_word(const char*& at);
/// What a word stands for; nothing if its quote is not closed.
std::optional<std::string> unquoted(std::string_view word);
/// A word that stands for `text`.
std::string as_word(std::string_view text);
/// A finite number, in any of C's forms.
std::optional<double> number_in(std::string_view word);

}  // namespace mpr
