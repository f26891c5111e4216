#include "settings/portable_value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/units.h"
#include "base/words.h"
#include "settings/settings.h"

namespace mpr {

std::string portable_value(std::string_view key, std::string_view value) {
  constexpr auto table_keys =
      std::to_array<std::string_view>({"smpi/os", "smpi/ois", "smpi/or", "smpi/lat-factor", "smpi/bw-factor",
                                       "network/latency-factor", "network/bandwidth-factor"});
  if (std::ranges::count(table_keys, canonical_key(key)) == 0) return std::string(value);
  std::string text;
  for (std::string_view row : split_list(value, ';')) {
    if (!text.empty()) text += ';';
    const std::size_t colon = row.find(':');
    const std::optional<double> threshold = parse_finite(row.substr(0, colon));
    if (colon != std::string_view::npos && threshold && *threshold == std::floor(*threshold)) {
      text += fmt::format("{:.0f}", *threshold);
      row.remove_prefix(colon);
    }
    text += row;
  }
  return text;
}

}  // namespace mpr
