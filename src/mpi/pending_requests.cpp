#include "mpi/pending_requests.h"

namespace mpr {

RequestTable PendingRequests::open(std::uint32_t slot_count) {
  const RequestTable table{.first_slot = static_cast<std::uint32_t>(slots_.size())};
  slots_.resize(slots_.size() + slot_count);
  return table;
}

void PendingRequests::add_to_slot(const RequestTable& table, RequestId id, Slot slot, bool claimed) {
  messages_[id].has_slot = true;
  beside(places_, id) = {.slot = slot, .claimed = claimed};
  RequestList& queue = slots_[table.first_slot + index_of(slot)];
  (queue.empty() ? queue.front : places_[queue.back].next) = id;
  queue.back = id;
}

const PendingRequests::PlaceInSlot& PendingRequests::take_from_slot(const RequestTable& table, RequestId id) {
  const PlaceInSlot& place = places_[id];
  RequestList& queue = slots_[table.first_slot + index_of(place.slot)];
  RequestId before = none<RequestId>;
  for (RequestId at = queue.front; at != id; at = places_[at].next) before = at;
  (before == none<RequestId> ? queue.front : places_[before].next) = place.next;
  if (queue.back == id) queue.back = before;
  return place;
}

bool PendingRequests::has_real(const RequestTable& table, RequestSet set) const {
  for (const RequestId front :
       {table.unclaimed.front, set == RequestSet::all ? table.claimed.front : none<RequestId>}) {
    for (RequestId id = front; id != none<RequestId>; id = messages_[id].next) {
      if (messages_[id].is_real()) return true;
    }
  }
  return false;
}

std::span<const RequestId> PendingRequests::select(const RequestTable& table, RequestSet set,
                                                   std::span<const Slot> slots) {
  selection_.clear();
  if (set != RequestSet::listed) {
    for (const RequestId front :
         {table.unclaimed.front, set == RequestSet::all ? table.claimed.front : none<RequestId>}) {
      for (RequestId id = front; id != none<RequestId>; id = messages_[id].next) selection_.push_back(id);
    }
    return selection_;
  }
  // A slot that is named twice gives its two oldest requests.
  for (const Slot slot : slots) {
    RequestId id = oldest_in(table, slot);
    while (id != none<RequestId> && places_[id].selected) id = places_[id].next;
    if (id == none<RequestId>) continue;
    places_[id].selected = true;
    selection_.push_back(id);
  }
  for (const RequestId id : selection_) places_[id].selected = false;
  return selection_;
}

}  // namespace mpr
