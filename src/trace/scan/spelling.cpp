#include "trace/scan/spelling.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace mpr {

std::string_view next_word(const char*& at) {
  const char* const first = at = skip_blanks(at);
  if (*at == '"') {
    for (++at; *at != '"' && *at != '\n'; ++at) {
      if (*at == '\\' && at[1] != '\n') ++at;
    }
    if (*at == '"') ++at;
  } else {
    while (!is_blank_or_end(*at) && *at != '#') ++at;
  }
  return {first, at};
}

std::optional<std::string> unquoted(std::string_view word) {
  if (!word.starts_with('"')) return std::string(word);
  std::string text(word.substr(1, std::min(word.find('"', 1), word.find('\\')) - 1));
  for (std::size_t i = 1 + text.size(); i < word.size(); ++i) {
    if (word[i] == '"') return text;
    if (word[i] == '\\' && i + 1 < word.size() && (word[i + 1] == '"' || word[i + 1] == '\\')) ++i;
    text += word[i];
  }
  return std::nullopt;
}

std::string as_word(std::string_view text) {
  const auto needs_quotes = [](char c) { return is_blank_or_end(c) || c == '#' || c == '"'; };
  if (!text.empty() && std::ranges::none_of(text, needs_quotes)) return std::string(text);
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') word += '\\';
    word += c;
  }
  return word + '"';
}

std::optional<double> number_in(std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  const bool hexadecimal = word.starts_with("0x") || word.starts_with("0X");
  if (hexadecimal) word.remove_prefix(2);
  double value = 0;
  const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value,
                                             hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (status != std::errc() || end != word.data() + word.size() || word.starts_with('-') || !std::isfinite(value)) {
    return std::nullopt;
  }
  return negative ? -value : value;
}

}  // namespace mpr
