#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "platform/routing/routing.h"

namespace mpr {

/// A zone's declared routes, in order of declaration; at most one from any member to another.
class EdgeTable {
 public:
  const std::vector<Edge>& all() const { return edges_; }

  const Edge* find(std::uint32_t from, std::uint32_t to) const {
    const auto found = positions_.find(key(from, to));
    return found == positions_.end() ? nullptr : &edges_[found->second];
  }

  void add(Edge edge) {
    positions_.emplace(key(edge.from, edge.to), edges_.size());
    edges_.push_back(std::move(edge));
  }

 private:
  static std::uint64_t key(std::uint32_t from, std::uint32_t to) { return std::uint64_t{from} << 32 | to; }

  std::vector<Edge> edges_;
  std::unordered_map<std::uint64_t, std::size_t> positions_;
};

}  // namespace mpr
