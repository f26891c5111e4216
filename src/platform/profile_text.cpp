#include "platform/profile_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"
#include "platform/platform_limits.h"

namespace mpr {
namespace {

struct ProfileLines {
  std::vector<Timeline::Point> points;
  Seconds periodicity = 0;
  std::optional<Seconds> pause;

  Seconds last_date() const { return points.empty() ? 0 : points.back().date; }

  /// Throws an Error without a place.
  void add(std::string_view line) {
    // A '%' that touches a number is a percentage, which must not pass for a comment.
    line = line.substr(0, std::min({line.find('#'), line.find(" %"), line.find("\t%")}));
    const std::string_view first = take_word(line);
    if (first.empty() || first.starts_with('%')) return;
    if (same_ignoring_case(first, "STOCHASTIC") || first == "DET" || first == "NORM" || first == "EXP" ||
        first == "UNIF") {
      throw Error({.message = "random profiles depend on SimGrid's own generator, and cannot be replayed",
                   .remedy = "draw the values once, and list them as `date value` lines"});
    }
    const std::optional<double> date = parse_finite(first);
    const std::optional<double> value = parse_finite(line);
    if (value && same_ignoring_case(first, "PERIODICITY")) {
      periodicity = *value;
    } else if (value && *value >= 0 && same_ignoring_case(first, "LOOPAFTER")) {
      pause = value;
    } else if (!date || !value || *date < 0 || *value < 0) {
      throw Error({.message = "cannot read this line of a profile",
                   .remedy = "write `date value`, `PERIODICITY seconds` or `LOOPAFTER seconds`, with numbers from 0"});
    } else if (*date < last_date()) {
      throw Error({.message = fmt::format("date {} comes after date {}", *date, last_date()),
                   .remedy = "sort the lines by date"});
    } else {
      points.push_back({*date, *value});
    }
  }
};

}  // namespace

DatedValues parse_profile(std::span<const SourceLine> pieces, Seconds periodicity, bool counts_from_end) {
  ProfileLines lines{.periodicity = periodicity};
  for (const SourceLine& piece : pieces) {
    std::uint64_t number = piece.number;
    for (std::string_view rest = piece.text; !rest.empty(); ++number) {
      const std::string_view line = take_until(rest, '\n');
      try {
        lines.add(line);
      } catch (const Error& error) {
        throw Error({{piece.file, number, std::string(line)}, error.diagnostic().message, error.diagnostic().remedy});
      }
    }
  }
  DatedValues values;
  if (lines.periodicity > 0) {
    if (lines.pause.value_or(0) > 0) {
      throw Error({.message = "the profile has both a periodicity and LOOPAFTER", .remedy = "remove one of them"});
    }
    values.period_was_too_short = !counts_from_end && lines.periodicity < lines.last_date();
    values.period = lines.periodicity + (counts_from_end || values.period_was_too_short ? lines.last_date() : 0);
  } else if (lines.pause && *lines.pause + lines.last_date() > 0) {
    values.period = *lines.pause + lines.last_date();
  }
  if (values.period && (*values.period < min_profile_period || !std::isfinite(*values.period))) {
    throw Error({.message = fmt::format("a profile cannot repeat every {} s", *values.period),
                 .remedy = fmt::format("give it a period of at least {} s", min_profile_period)});
  }
  values.points = std::move(lines.points);
  return values;
}

}  // namespace mpr
