#pragma once

#include <algorithm>
#include <set>
#include <span>
#include <unordered_set>
#include <vector>

namespace mpr {

/// One copy of each list of weights. The routes of a cluster have only a few between them.
class WeightLists {
 public:
  const double* keep(std::span<const double> weights) {
    const auto [list, is_new] = lists_.emplace(weights.begin(), weights.end());
    if (is_new) weight_count_ += weights.size();
    return list->data();
  }

  /// Only where routes are thousands of links long, or very unlike.
  bool is_worth_clearing() const { return weight_count_ > 2 * kept_count_ + (1U << 22); }
  void keep_only(const std::unordered_set<const double*>& used) {
    std::erase_if(lists_, [&](const auto& list) { return !used.contains(list.data()); });
    weight_count_ = 0;
    for (const auto& list : lists_) weight_count_ += list.size();
    kept_count_ = weight_count_;
  }

 private:
  std::set<std::vector<double>> lists_;
  std::size_t weight_count_ = 0;
  std::size_t kept_count_ = 0;  ///< Of the weights that the last clearing left.
};

}  // namespace mpr
