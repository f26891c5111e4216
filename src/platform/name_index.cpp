#include "platform/name_index.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace mpr {
namespace {

Error name_taken(std::string_view name) {
  return Error({.message = fmt::format("the name '{}' is declared twice", name),
                .remedy = "give each host, router and zone a name of its own"});
}

/// The number between the affixes, if it is written as a series would write it.
std::optional<std::uint64_t> number_within(std::string_view name, std::size_t prefix, std::size_t suffix) {
  if (name.size() <= prefix + suffix) return std::nullopt;
  const std::string_view digits = name.substr(prefix, name.size() - prefix - suffix);
  if (digits.size() > 1 && digits.front() == '0') return std::nullopt;
  return parse_digits(digits);
}

}  // namespace

void NameIndex::add(std::string_view name, Member member) {
  if (name.empty()) throw Error({.message = "the id is empty", .remedy = "give it a name"});
  if (find(name)) throw name_taken(name);
  singles_.emplace(name, member);
}

void NameIndex::add(const NameSeries& series, HostId first) {
  Family& family = families_[Affixes(series.prefix(), series.suffix())];
  Family added;
  for (const NameSeries::Range& range : series.ranges()) {
    check_range(family, series, range);
    check_range(added, series, range);
    added[range.last] = {range.first, nth(first, range.position)};
  }
  check_other_names(series, added);
  family.merge(added);
  cuts_.emplace(series.prefix().size(), series.suffix().size());
}

std::optional<Member> NameIndex::find(std::string_view name) const {
  for (const auto& [prefix, suffix] : cuts_) {
    const auto number = number_within(name, prefix, suffix);
    if (!number) continue;
    const auto family = families_.find(std::pair(name.substr(0, prefix), name.substr(name.size() - suffix)));
    if (family == families_.end()) continue;
    if (const auto host = find_in(family->second, *number)) return *host;
  }
  const auto single = singles_.find(name);
  if (single == singles_.end()) return std::nullopt;
  return single->second;
}

std::optional<HostId> NameIndex::find_in(const Family& family, std::uint64_t number) {
  const auto range = family.lower_bound(number);
  if (range == family.end() || range->second.first > number) return std::nullopt;
  return nth(range->second.host, number - range->second.first);
}

void NameIndex::check_range(const Family& family, const NameSeries& series, const NameSeries::Range& range) {
  const auto next = family.lower_bound(range.first);
  if (next == family.end() || next->second.first > range.last) return;
  throw name_taken(series.name(range.position + std::max(range.first, next->second.first) - range.first));
}

void NameIndex::check_other_names(const NameSeries& series, const Family& family) const {
  // Only another cut can make the same name from other affixes: "n1" and 0, or "n" and 10.
  const bool other_cuts = cuts_.size() > cuts_.count({series.prefix().size(), series.suffix().size()});
  if (other_cuts || series.size() <= singles_.size()) {
    for (std::uint64_t position = 0; position < series.size(); ++position) {
      if (find(series.name(position))) throw name_taken(series.name(position));
    }
    return;
  }
  for (const auto& [name, member] : singles_) {
    if (!name.starts_with(series.prefix()) || !name.ends_with(series.suffix())) continue;
    const auto number = number_within(name, series.prefix().size(), series.suffix().size());
    if (number && find_in(family, *number)) throw name_taken(name);
  }
}

}  // namespace mpr
