#include "base/units.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "base/words.h"

namespace mpr {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 9> time_units = {{
    {"w", 604800},
    {"d", 86400},
    {"h", 3600},
    {"m", 60},
    {"s", 1},
    {"ms", 1e-3},
    {"us", 1e-6},
    {"ns", 1e-9},
    {"ps", 1e-12},
}};

using UnitPrefixes = std::array<std::string_view, 9>;
constexpr UnitPrefixes decimal_prefixes = {"", "k", "M", "G", "T", "P", "E", "Z", "Y"};
constexpr UnitPrefixes binary_prefixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi"};
constexpr UnitPrefixes spelt_prefixes = {"", "kilo", "mega", "giga", "tera", "peta", "exa", "zeta", "yotta"};

std::optional<double> prefix_factor(std::string_view prefix, const UnitPrefixes& prefixes, double step) {
  double factor = 1;
  for (const std::string_view known : prefixes) {
    if (same_ignoring_case(prefix, known)) return factor;
    factor *= step;
  }
  return std::nullopt;
}

std::optional<double> time_unit(std::string_view unit) {
  for (const auto& [name, seconds] : time_units) {
    if (same_ignoring_case(unit, name)) return seconds;
  }
  return std::nullopt;
}

/// Case tells bits from bytes, so a unit whose case was changed (mbps, MBPS) could mean either.
std::optional<double> bandwidth_unit(std::string_view unit) {
  const bool bits = unit.ends_with("bps");
  if (!bits && !unit.ends_with("Bps")) return std::nullopt;
  const std::string_view prefix = unit.substr(0, unit.size() - 3);
  if (!prefix.empty() && prefix != "k" && (prefix == "K" || prefix[0] > 'Z')) return std::nullopt;
  const auto factor =
      prefix.size() == 2 ? prefix_factor(prefix, binary_prefixes, 1024) : prefix_factor(prefix, decimal_prefixes, 1000);
  if (!factor) return std::nullopt;
  return bits ? *factor / 8 : *factor;
}

std::optional<double> speed_unit(std::string_view unit) {
  std::string prefix = lower_case(unit);
  if (!prefix.ends_with("f") && !prefix.ends_with("flops")) return std::nullopt;
  prefix.resize(prefix.rfind('f'));
  if (prefix == "zetta") prefix = "zeta";
  return prefix_factor(prefix, prefix.size() > 1 ? spelt_prefixes : decimal_prefixes, 1000);
}

std::optional<double> unit_value(std::string_view unit, Quantity quantity) {
  if (unit.empty()) return 1;
  switch (quantity) {
    case Quantity::time: return time_unit(unit);
    case Quantity::bandwidth: return bandwidth_unit(unit);
    case Quantity::speed: break;
  }
  return speed_unit(unit);
}

std::vector<std::string> unit_names(Quantity quantity) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < decimal_prefixes.size(); ++i) {
    if (quantity == Quantity::time) names.emplace_back(time_units.at(i).first);
    if (quantity == Quantity::speed) names.push_back(fmt::format("{}f", decimal_prefixes.at(i)));
    if (quantity != Quantity::bandwidth) continue;
    for (const std::string_view prefix : {decimal_prefixes.at(i), binary_prefixes.at(i)}) {
      names.insert(names.end(), {fmt::format("{}Bps", prefix), fmt::format("{}bps", prefix)});
    }
  }
  return names;
}

/// Removes the number from the front of `text`.
std::optional<double> take_finite(std::string_view& text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || !std::isfinite(number)) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

/// digits * 10^exponent.
struct ShortestDecimal {
  std::uint64_t digits = 0;
  int exponent = 1;

  explicit ShortestDecimal(double positive) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), positive, std::chars_format::scientific);
    const char* c = text.data();
    for (; *c != 'e'; ++c) {
      if (*c == '.') continue;
      digits = digits * 10 + static_cast<std::uint64_t>(*c - '0');
      --exponent;
    }
    exponent += std::stoi(c + 1);
  }
};

}  // namespace

Figure Figure::times(double factor) const { return {decimal_product(number, factor), unit}; }

double decimal_product(double a, double b) {
  if (b == 1 || a <= 0 || b <= 0 || !std::isnormal(a * b)) return a * b;
  const ShortestDecimal x(a);
  const ShortestDecimal y(b);
  const auto digits = static_cast<__uint128_t>(x.digits) * y.digits;
  return parse_finite(fmt::format("{}e{}", digits, x.exponent + y.exponent)).value_or(a * b);
}

std::optional<double> parse_finite(std::string_view text) {
  text = trimmed(text);
  const auto number = take_finite(text);
  return text.empty() ? number : std::nullopt;
}

std::optional<Figure> parse_figure(std::string_view text, Quantity quantity) {
  text = trimmed(text);
  const auto number = take_finite(text);
  const auto unit = unit_value(trimmed(text), quantity);
  if (!number || !unit || !std::isfinite(*number * *unit)) return std::nullopt;
  return Figure{*number, *unit};
}

std::string to_text(const Figure& figure, Quantity quantity) {
  for (const std::string& unit : unit_names(quantity)) {
    if (unit_value(unit, quantity) == figure.unit) return fmt::format("{}{}", figure.number, unit);
  }
  return to_text({figure.value()}, quantity);
}

std::string_view how_to_write(Quantity quantity) {
  switch (quantity) {
    case Quantity::time: return "write a number and one of s, ms, us, ns, ps, m, h, d and w, as in 2.5us";
    case Quantity::bandwidth:
      return "write a number and Bps (bytes) or bps (bits) after k, M, G, T... or Ki, Mi, Gi, Ti..., as in 1.25GBps";
    case Quantity::speed: break;
  }
  return "write a number and f (flop/s) after k, M, G, T..., as in 2.5Gf";
}

}  // namespace mpr
