#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>

#include "platform/name_series.h"
#include "platform/platform.h"

namespace mpr {

/// What a zone holds besides links. The three kinds share one name space.
using Member = std::variant<HostId, RouterId, ZoneId>;

struct NameHash : std::hash<std::string_view> {
  using is_transparent = void;
};

template <class T>
using NameMap = std::unordered_map<std::string, T, NameHash, std::equal_to<>>;

/// Finds members by name. A series costs memory by its ranges, not by its names.
class NameIndex {
 public:
  /// Both throw Error, and add nothing, if a name is empty or taken.
  void add(std::string_view name, Member member);
  void add(const NameSeries& series, HostId first);

  std::optional<Member> find(std::string_view name) const;

 private:
  struct Numbers {
    std::uint64_t first = 0;
    HostId host = none<HostId>;  ///< The one numbered `first`.
  };
  /// The names of one prefix and suffix, by the last number of each range.
  using Family = std::map<std::uint64_t, Numbers>;
  using Affixes = std::pair<std::string, std::string>;
  using AffixLengths = std::pair<std::size_t, std::size_t>;
  struct AffixOrder : std::less<std::pair<std::string_view, std::string_view>> {
    using is_transparent = void;
  };

  static std::optional<HostId> find_in(const Family& family, std::uint64_t number);
  static void check_range(const Family& family, const NameSeries& series, const NameSeries::Range& range);
  void check_other_names(const NameSeries& series, const Family& family) const;

  NameMap<Member> singles_;
  std::map<Affixes, Family, AffixOrder> families_;
  /// The ways to cut a name into prefix, number and suffix that are worth trying.
  std::set<AffixLengths> cuts_;
};

}  // namespace mpr
