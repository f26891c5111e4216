#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "platform/platform.h"

namespace mpr {

/// Links with the same figures are of one *kind*. Most platforms have a few kinds, in long runs. So a byte for each
/// block of links most often tells their figures, and stays in the cache where the links do not. With the shapes
/// that Paths remembers by kinds, a new path among a million hosts takes less than half the time.
class LinkKinds {
 public:
  /// If the links may change, or have too many kinds, it knows none.
  LinkKinds(const IdVector<LinkId, Link>& links, bool may_change) : links_(links) {
    if (may_change) return;
    std::uint8_t kind = 0;
    for (const Link& link : links) {
      if (figures_.empty() || link != figures_[kind])
        kind = static_cast<std::uint8_t>(std::ranges::find(figures_, link) - figures_.begin());
      if (kind == mixed) {
        of_blocks_.clear();
        return;
      }
      if (kind == figures_.size()) figures_.push_back(link);
      if (of_links_.size() % block == 0) of_blocks_.push_back(kind);
      if (of_blocks_.back() != kind) of_blocks_.back() = mixed;
      of_links_.push_back(kind);
    }
  }

  bool are_known() const { return !of_blocks_.empty(); }
  std::uint8_t kind_of(LinkId link) const {
    const std::uint8_t kind = of_blocks_[index_of(link) / block];
    return kind != mixed ? kind : of_links_[link];
  }
  const Link& operator[](LinkId link) const { return are_known() ? figures_[kind_of(link)] : links_[link]; }

 private:
  static constexpr std::size_t block = 4096;
  /// Also the limit on the number of kinds.
  static constexpr std::uint8_t mixed = 64;

  const IdVector<LinkId, Link>& links_;
  std::vector<Link> figures_;
  std::vector<std::uint8_t> of_blocks_;
  IdVector<LinkId, std::uint8_t> of_links_;
};

}  // namespace mpr
