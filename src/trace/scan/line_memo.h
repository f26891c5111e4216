#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "trace/scan/sightings.h"
#include "trace/scan/tokens.h"

namespace mpr {

/// Recent lines of a block, by a hash of their text. An MPI program makes the same calls in each step, and a line that
/// is known again needs neither tokenizing nor interpreting.
class LineMemo {
 public:
  struct Cell {
    std::string_view text;  ///< In the block.
    Rank rank = 0;
    RankTraits traits;
  };

  /// Reads past a short line, which is harmless: such a line is just not found again.
  static std::uint8_t cell_of(std::string_view text) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    const auto word_at = [&](std::size_t offset) {
      std::uint64_t word = 0;
      std::memcpy(&word, text.data() + offset, sizeof word);
      return word;
    };
    const std::size_t last = text.size() < 8 ? 0 : text.size() - 8;
    const std::uint64_t hash = word_at(0) * odd ^ word_at(last / 2) * (odd << 7 | 1) ^ word_at(last) * (odd << 13 | 1);
    return static_cast<std::uint8_t>((hash ^ hash >> 32) * odd >> 56);
  }

  Cell& operator[](std::uint8_t cell) { return cells_[cell]; }
  void clear() { cells_ = {}; }

 private:
  std::array<Cell, tokens::cell_count> cells_;
};

}  // namespace mpr
