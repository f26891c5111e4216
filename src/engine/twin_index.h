#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/share_records.h"

namespace mpr::share {

/// Suggests a running twin for a flow that starts: the latest flow with the same hash. It may forget one, or name one
/// that has ended. That only costs a chance to bundle, and so nothing need be done when a flow ends.
class TwinIndex {
 public:
  /// The place of the flow with this hash. If there is none, `flow` takes it.
  FlowId& find_or_add(std::uint32_t hash, FlowId flow) {
    if (slots_.empty()) slots_.resize(fewest_slots);
    Slot& slot = slots_[hash & (slots_.size() - 1)];
    if (slot.hash != hash || slot.flow == none<FlowId>) slot = {hash, flow};
    return slot.flow;
  }

  /// It grows with the bundles and not with the flows, so that it stays in the cache where there are no twins.
  void make_room_for(std::size_t bundles) {
    if (slots_for_a_bundle * bundles <= slots_.size()) return;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.flow != none<FlowId>) find_or_add(slot.hash, slot.flow);
    }
  }

  void clear() { slots_.clear(); }

 private:
  static constexpr std::size_t fewest_slots = 1024;
  static constexpr std::size_t slots_for_a_bundle = 16;

  struct Slot {
    std::uint32_t hash = 0;
    FlowId flow = none<FlowId>;
  };

  std::vector<Slot> slots_;
};

}  // namespace mpr::share
