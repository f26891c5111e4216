#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "trace/keyword.h"

/// Finds a keyword, in any letter case, with two loads and a multiplication.
namespace mpr::keyword_index {

/// Up to 15 letters, little-endian, padded with zeros.
struct Letters {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Letters&) const = default;
};

constexpr std::uint64_t in_each_byte(std::uint64_t byte) { return byte * 0x0101010101010101; }

/// Capitals and padding gain the bit that small letters have.
constexpr Letters folded(Letters letters) {
  return {letters.low | in_each_byte(0x20), letters.high | in_each_byte(0x20)};
}

constexpr std::size_t bucket_of(Letters letters) { return (letters.low + letters.high) * 0x9e3779b97f4a7c15 >> 56; }

struct Bucket {
  Letters letters;
  std::uint8_t keyword = unknown_keyword;
};

inline constexpr auto buckets = [] {
  std::array<Bucket, 256> table{};
  for (std::uint8_t keyword = 0; keyword < unknown_keyword; ++keyword) {
    std::array<char, sizeof(Letters)> padded{};
    keywords[keyword].name.copy(padded.data(), padded.size());
    const Letters letters = folded(std::bit_cast<Letters>(padded));
    std::size_t bucket = bucket_of(letters);
    while (table[bucket].keyword != unknown_keyword) bucket = (bucket + 1) % table.size();
    table[bucket] = {letters, keyword};
  }
  return table;
}();

/// Zeroes `word` from its first byte that is '#' or below, and returns how many bytes come before that.
inline unsigned cut_at_separator(std::uint64_t& word) {
  const std::uint64_t separators = (word - in_each_byte('#' + 1)) & ~word & in_each_byte(0x80);
  if (separators == 0) return sizeof word;
  word &= ((separators & -separators) >> 7) - 1;
  return static_cast<unsigned>(std::countr_zero(separators)) / 8;
}

/// If a keyword starts at `at`, moves past it and returns its row; else returns unknown_keyword. Reads 16 bytes.
inline std::uint8_t take_keyword(const char*& at) {
  Letters letters;
  std::memcpy(&letters.low, at, sizeof letters.low);
  unsigned size = cut_at_separator(letters.low);
  if (size == sizeof letters.low) {
    std::memcpy(&letters.high, at + size, sizeof letters.high);
    size += cut_at_separator(letters.high);
  }
  letters = folded(letters);
  std::size_t bucket = bucket_of(letters);
  while (buckets[bucket].letters != letters) {
    if (buckets[bucket].keyword == unknown_keyword) return unknown_keyword;
    bucket = (bucket + 1) % buckets.size();
  }
  at += size;
  return buckets[bucket].keyword;
}

}  // namespace mpr::keyword_index
