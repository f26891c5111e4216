#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "settings/draft.h"

namespace mpr {

struct Setting {
  enum class Kind : std::uint8_t {
    single,
    idle,     ///< `keys` are unrelated keys of SimGrid 3.32, none of which bears on a replay.
    dropped,  ///< Likewise, but of other releases.
  };

  /// SimGrid 3.32's spelling, then those of other eras, between spaces. A final * stands for any ending.
  /// Spellings that differ only by - and _, or by thres for thresh, are not listed.
  std::string_view keys;
  std::string_view default_value;
  std::string_view meaning;
  void (*apply)(Draft&, const Assignment&);
  Kind kind = Kind::single;

  std::string_view key() const { return keys.substr(0, keys.find(' ')); }
};

/// Every setting, in the order in which they are applied and listed.
std::span<const Setting> setting_table();

}  // namespace mpr
