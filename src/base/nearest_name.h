#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace mpr {

/// Finds, among the names offered, the one that a misspelt word most likely stands for. Case is ignored.
class NearestName {
 public:
  explicit NearestName(std::string_view word);

  void offer(std::string_view name);
  /// Empty if no name is near enough to be a likely slip.
  const std::string& name() const { return best_; }
  /// "did you mean 'NAME'?", or `otherwise` if no name is near.
  std::string remedy(std::string_view otherwise) const;

 private:
  std::string word_;
  std::uint64_t letters_;
  std::string best_;
  std::size_t distance_to_beat_;
};

}  // namespace mpr
