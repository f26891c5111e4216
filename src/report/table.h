#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/types.h"

namespace mpr {

struct Column {
  enum class Kind : std::uint8_t {
    text,
    number,  ///< Aligned to the right.
    share,   ///< A number from 0 to 1, which a page also draws as a bar.
  };

  std::string title;
  Kind kind = Kind::number;
};

struct Cell {
  std::string text = "-";       ///< Any bytes: they are escaped on the way out.
  std::optional<double> value;  ///< What a page sorts by; without it, the text.
  std::uint32_t indent = 0;     ///< Levels.
};

Cell time_cell(Seconds time);
Cell bytes_cell(double bytes);
Cell percent_cell(double fraction);
Cell factor_cell(double factor);
Cell count_cell(std::uint64_t count);

/// Rows for people to read, on a terminal or on a page. Each row has one cell for each column.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

/// Aligned columns under their titles, each line starting with `margin` spaces.
std::string to_text(const Table& table, std::size_t margin = 0);

}  // namespace mpr
