#pragma once

#include <vector>

#include "base/types.h"

namespace mpr {

/// A quantity that is linear in the message size between thresholds: the factors and the call overheads.
struct SizeTable {
  struct Row {
    Bytes above = 0;
    double constant = 0;
    double per_byte = 0;
  };

  std::vector<Row> rows;  ///< By increasing threshold.
  Row otherwise;          ///< For sizes that are above no threshold.

  static SizeTable constant(double value) { return {.otherwise = {.constant = value}}; }

  double at(Bytes size) const {
    const Row* chosen = &otherwise;
    for (const Row& row : rows) chosen = row.above < size ? &row : chosen;  // sizes vary too much for a branch
    return chosen->constant + chosen->per_byte * static_cast<double>(size);
  }
};

}  // namespace mpr
