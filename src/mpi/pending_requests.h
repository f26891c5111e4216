#pragma once

#include <span>
#include <utility>
#include <vector>

#include "mpi/message.h"

namespace mpr {

/// The requests that one rank's waits and tests can still name.
struct RequestTable {
  RequestList unclaimed;
  RequestList claimed;
  std::uint32_t first_slot = 0;
};

/// Keeps the request tables of all ranks, and finds their requests by slot.
class PendingRequests {
 public:
  explicit PendingRequests(Messages& messages) : messages_(messages) {}

  RequestTable open(std::uint32_t slot_count);

  /// Only a request with a slot can be claimed.
  void add(RequestTable& table, RequestId id, Slot slot, bool claimed) {
    messages_.push(claimed ? table.claimed : table.unclaimed, id);
    if (slot != none<Slot>) add_to_slot(table, id, slot, claimed);
  }
  void remove(RequestTable& table, RequestId id) {
    const bool claimed = messages_[id].has_slot && take_from_slot(table, id).claimed;
    messages_.erase(claimed ? table.claimed : table.unclaimed, id);
  }
  /// Removes the requests that an action means, and calls `visit(id)` for each.
  template <class Visit>
  void remove_all(RequestTable& table, RequestSet set, std::span<const Slot> slots, Visit visit);
  bool is_claimed(RequestId id) { return messages_[id].has_slot && places_[id].claimed; }

  /// For a set that is not listed.
  static bool has_any(const RequestTable& table, RequestSet set) {
    return !table.unclaimed.empty() || (set == RequestSet::all && !table.claimed.empty());
  }
  bool has_real(const RequestTable& table, RequestSet set) const;

  /// None if the slot is none or empty.
  RequestId oldest_in(const RequestTable& table, Slot slot) const {
    return slot == none<Slot> ? none<RequestId> : slots_[table.first_slot + index_of(slot)].front;
  }
  /// The pending requests that an action means, until the next call.
  std::span<const RequestId> select(const RequestTable& table, RequestSet set, std::span<const Slot> slots);

 private:
  struct PlaceInSlot {
    Slot slot = none<Slot>;
    RequestId next = none<RequestId>;
    bool claimed = false;
    bool selected = false;  ///< Only while `select` runs.
  };

  void add_to_slot(const RequestTable& table, RequestId id, Slot slot, bool claimed);
  const PlaceInSlot& take_from_slot(const RequestTable& table, RequestId id);

  Messages& messages_;
  IdTable<RequestId, PlaceInSlot> places_;
  std::vector<RequestList> slots_;  ///< Linked by PlaceInSlot::next.
  std::vector<RequestId> selection_;
};

template <class Visit>
void PendingRequests::remove_all(RequestTable& table, RequestSet set, std::span<const Slot> slots, Visit visit) {
  const auto drain = [&](RequestList& list) {
    for (RequestId id = std::exchange(list, {}).front; id != none<RequestId>;) {
      if (messages_[id].has_slot) take_from_slot(table, id);
      visit(std::exchange(id, messages_[id].next));
    }
  };
  if (set != RequestSet::listed) drain(table.unclaimed);
  if (set == RequestSet::all) drain(table.claimed);
  if (set != RequestSet::listed) return;
  for (const Slot slot : slots) {
    const RequestId id = oldest_in(table, slot);
    if (id == none<RequestId>) continue;
    remove(table, id);
    visit(id);
  }
}

}  // namespace mpr
