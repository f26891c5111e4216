#pragma once

#include <span>
#include <utility>
#include <vector>

#include "mpi/message.h"

namespace mpr {

/// The requests that one rank's waits and tests can still name: its *listed* ones.
struct Listing {
  RequestList unclaimed;
  RequestList claimed;
  std::size_t first_slot = 0;
};

/// Keeps the listings of all ranks, and finds their requests by slot.
class Listings {
 public:
  explicit Listings(Messages& messages) : messages_(messages) {}

  Listing open(std::uint32_t slot_count);

  /// Only a request with a slot can be claimed.
  void enlist(Listing& listing, RequestId id, Slot slot, bool claimed) {
    messages_.push(claimed ? listing.claimed : listing.unclaimed, id);
    if (slot != none<Slot>) add_to_slot(listing, id, slot, claimed);
  }
  void unlist(Listing& listing, RequestId id) {
    const bool claimed = messages_[id].has_slot && take_from_slot(listing, id).claimed;
    messages_.erase(claimed ? listing.claimed : listing.unclaimed, id);
  }
  /// Unlists the requests that an action means, and calls `visit(id)` for each.
  template <class Visit>
  void unlist_all(Listing& listing, RequestSet set, std::span<const Slot> slots, Visit visit);
  bool is_claimed(RequestId id) { return messages_[id].has_slot && places_[id].claimed; }

  /// None if the slot is none or empty.
  RequestId oldest_in(const Listing& listing, Slot slot) const {
    return slot == none<Slot> ? none<RequestId> : slots_[listing.first_slot + index_of(slot)].front;
  }
  /// The listed requests that an action means, until the next call.
  std::span<const RequestId> select(const Listing& listing, RequestSet set, std::span<const Slot> slots);

 private:
  struct PlaceInSlot {
    Slot slot = none<Slot>;
    RequestId next = none<RequestId>;
    bool claimed = false;
    bool selected = false;  ///< Only while `select` runs.
  };

  void add_to_slot(const Listing& listing, RequestId id, Slot slot, bool claimed);
  const PlaceInSlot& take_from_slot(const Listing& listing, RequestId id);

  Messages& messages_;
  IdTable<RequestId, PlaceInSlot> places_;
  std::vector<RequestList> slots_;  ///< Linked by PlaceInSlot::next.
  std::vector<RequestId> selection_;
};

template <class Visit>
void Listings::unlist_all(Listing& listing, RequestSet set, std::span<const Slot> slots, Visit visit) {
  const auto drain = [&](RequestList& list) {
    for (RequestId id = std::exchange(list, {}).front; id != none<RequestId>;) {
      if (messages_[id].has_slot) take_from_slot(listing, id);
      visit(std::exchange(id, messages_[id].next));
    }
  };
  if (set != RequestSet::listed) drain(listing.unclaimed);
  if (set == RequestSet::all) drain(listing.claimed);
  if (set != RequestSet::listed) return;
  for (const Slot slot : slots) {
    const RequestId id = oldest_in(listing, slot);
    if (id == none<RequestId>) continue;
    unlist(listing, id);
    visit(id);
  }
}

}  // namespace mpr
