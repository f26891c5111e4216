#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/log/layout.h"

namespace mpr {

/// Where log lines go.
struct AppenderSpec {
  enum class Kind : std::uint8_t { standard_error, file, rolling_file, split_file };

  Kind kind = Kind::standard_error;
  std::string path;        ///< "-" is standard output.
  std::uint64_t size = 0;  ///< The bytes after which a rolling file starts again, or a split one goes on in the next.

  auto operator<=>(const AppenderSpec&) const = default;
};

/// What the arguments of --log ask for.
class LogSpec {
 public:
  struct Destination {
    LogLayout layout;
    AppenderSpec appender;
  };

  /// Throws Error.
  explicit LogSpec(const std::vector<std::string>& arguments);

  /// None if such lines are below the threshold; several where a category is additive.
  std::vector<Destination> destinations(std::string_view category, Priority priority) const;
  /// A category that seems to be a slip for that of the actions; empty if none. Other unknown ones may be SimGrid's.
  std::string misspelt_category() const;

 private:
  struct Controls {
    std::optional<Priority> threshold;
    std::optional<std::string> format;
    std::optional<AppenderSpec> appender;
    bool additive = false;
  };

  void apply(std::string_view setting);

  std::map<std::string, Controls, std::less<>> categories_;
};

}  // namespace mpr
