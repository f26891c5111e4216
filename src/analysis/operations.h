#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/time_split.h"
#include "trace/action.h"

namespace mpr {

enum class OperationId : std::uint32_t {};

/// All calls of one kind, summed over the ranks.
struct Operation {
  std::string_view name;  ///< Its keyword in a trace.
  std::uint64_t calls = 0;
  TimeSplit time;
};

/// Numbers the kinds of call in the order in which they first appear, and counts them.
class Operations {
 public:
  Operations() { ids_.fill(none<OperationId>); }

  OperationId count_call(const Action& action) {
    OperationId& id = ids_[key_of(action)];
    if (id == none<OperationId>) id = find_or_add(keyword_of(action));
    ++operations_[id].calls;
    return id;
  }

  void add_time(OperationId id, const TimeSplit& time) { operations_[id].time += time; }
  const IdVector<OperationId, Operation>& all() const { return operations_; }

 private:
  static constexpr std::size_t kind_count = index_of(ActionKind::remark) + 1;
  static constexpr std::size_t most_variants = index_of(CollectiveKind::reducescatter) + 1;

  /// Actions with equal keys have equal keywords.
  static std::size_t key_of(const Action& action) {
    const bool is_collective = action.kind == ActionKind::collective || action.kind == ActionKind::icollective;
    return index_of(action.kind) * most_variants +
           (is_collective ? index_of(action.collective.kind) : index_of(action.mode));
  }

  OperationId find_or_add(std::string_view name) {
    const auto found = std::ranges::find(operations_, name, &Operation::name);
    if (found == operations_.end()) return operations_.add({.name = name});
    return static_cast<OperationId>(found - operations_.begin());
  }

  std::array<OperationId, kind_count * most_variants> ids_;
  IdVector<OperationId, Operation> operations_;
};

}  // namespace mpr
