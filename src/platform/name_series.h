#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mpr {

/// The names of a cluster's hosts: a prefix, each number of a list such as "1-4,7", and a suffix.
class NameSeries {
 public:
  struct Range {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t position = 0;  ///< Of `first`, in the series.
  };

  /// Throws Error if `radicals` is no such list.
  NameSeries(std::string_view prefix, std::string_view radicals, std::string_view suffix);

  const std::string& prefix() const { return prefix_; }
  const std::string& suffix() const { return suffix_; }
  const std::vector<Range>& ranges() const { return ranges_; }
  std::uint64_t size() const;

  std::uint64_t radical(std::uint64_t position) const;
  std::string name(std::uint64_t position) const;
  /// Drops all but the first `count` names, of which there must be at least one.
  void keep_first(std::uint64_t count);

 private:
  std::string prefix_;
  std::string suffix_;
  std::vector<Range> ranges_;
};

}  // namespace mpr
