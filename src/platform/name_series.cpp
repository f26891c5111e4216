#include "platform/name_series.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/diagnostic.h"
#include "base/words.h"

namespace mpr {

NameSeries::NameSeries(std::string_view prefix, std::string_view radicals, std::string_view suffix)
    : prefix_(prefix), suffix_(suffix) {
  constexpr std::uint64_t largest = std::numeric_limits<std::uint32_t>::max();
  for (const std::string_view item : split_list(radicals, ',')) {
    const std::size_t dash = item.find('-');
    const auto first = parse_digits(trimmed(item.substr(0, dash)));
    const auto last = dash == std::string_view::npos ? first : parse_digits(trimmed(item.substr(dash + 1)));
    if (!first || !last || *last > largest) {
      throw Error({.message = fmt::format("'{}' in the radical is not a number up to {}, nor a range", item, largest),
                   .remedy = "write a list such as 0-15,20,32-47"});
    }
    if (*first <= *last) ranges_.push_back({*first, *last, size()});
  }
}

std::uint64_t NameSeries::size() const {
  return ranges_.empty() ? 0 : ranges_.back().position + ranges_.back().last - ranges_.back().first + 1;
}

std::uint64_t NameSeries::radical(std::uint64_t position) const {
  const Range& range = *std::prev(std::ranges::upper_bound(ranges_, position, {}, &Range::position));
  return range.first + position - range.position;
}

std::string NameSeries::name(std::uint64_t position) const {
  return prefix_ + std::to_string(radical(position)) + suffix_;
}

void NameSeries::keep_first(std::uint64_t count) {
  std::erase_if(ranges_, [&](const Range& range) { return range.position >= count; });
  ranges_.back().last = radical(count - 1);
}

}  // namespace mpr
