#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mpr {

static_assert(std::endian::native == std::endian::little);

/// A varint is moved as a whole 64-bit word, so its buffer needs this many spare bytes at the end.
inline constexpr std::size_t varint_slack = 8;

template <class T>
void put_raw(std::uint8_t*& out, const T& value) {
  std::memcpy(out, static_cast<const void*>(&value), sizeof(T));
  out += sizeof(T);
}

template <class T>
T get_raw(const std::uint8_t*& in) {
  T value;
  std::memcpy(static_cast<void*>(&value), in, sizeof(T));
  in += sizeof(T);
  return value;
}

/// Seven bits a byte, for values below 2^56. The length comes first, in unary, so that neither direction branches.
inline void put_varint(std::uint8_t*& out, std::uint64_t value) {
  const auto extra = static_cast<unsigned>(63 - std::countl_zero(value | 1)) * 37 / 256;  // divides by 7
  const std::uint64_t word = (value * 2 + 1) << extra;
  std::memcpy(out, &word, sizeof word);
  out += extra + 1;
}

inline std::uint64_t get_varint(const std::uint8_t*& in) {
  std::uint64_t word = 0;
  std::memcpy(&word, in, sizeof word);
  const auto size = static_cast<unsigned>(__builtin_ctzll(word)) + 1;
  in += size;
  return word << (64 - 8 * size) >> (64 - 7 * size);
}

}  // namespace mpr
