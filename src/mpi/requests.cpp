#include "mpi/requests.h"

namespace mpr {

Requests::Requests(const Program& program) : ranks_(static_cast<std::size_t>(program.rank_count())) {
  std::size_t slot_count = 0;
  for (Rank rank = 0; rank < program.rank_count(); ++rank) {
    ranks_[rank].first_slot = slot_count;
    slot_count += program.slot_count(rank);
  }
  slots_.resize(slot_count);
}

void Requests::enlist(Rank rank, RequestId id, Slot slot, bool claimed) {
  Listed& listed = ranks_[rank];
  Request& request = pool_[id];
  request.slot = slot;
  request.claimed = claimed;
  push(claimed ? listed.claimed : listed.unclaimed, id);
  if (slot == none<Slot>) return;
  RequestList& queue = slots_[listed.first_slot + index_of(slot)];
  request.next_in_slot = none<RequestId>;
  (queue.empty() ? queue.front : pool_[queue.back].next_in_slot) = id;
  queue.back = id;
}

void Requests::unlist(Rank rank, RequestId id) {
  Listed& listed = ranks_[rank];
  const Request& request = pool_[id];
  erase(request.claimed ? listed.claimed : listed.unclaimed, id);
  if (request.slot == none<Slot>) return;
  RequestList& queue = slots_[listed.first_slot + index_of(request.slot)];
  RequestId before = none<RequestId>;
  for (RequestId at = queue.front; at != id; at = pool_[at].next_in_slot) before = at;
  (before == none<RequestId> ? queue.front : pool_[before].next_in_slot) = request.next_in_slot;
  if (queue.back == id) queue.back = before;
}

std::span<const RequestId> Requests::select(Rank rank, RequestSet set, std::span<const Slot> slots) {
  selection_.clear();
  if (set != RequestSet::listed) {
    for (const RequestList& list :
         {ranks_[rank].unclaimed, set == RequestSet::all ? ranks_[rank].claimed : RequestList{}}) {
      for (RequestId id = list.front; id != none<RequestId>; id = pool_[id].next) selection_.push_back(id);
    }
    return selection_;
  }
  // A slot that is named twice gives its two oldest requests.
  for (const Slot slot : slots) {
    RequestId id = oldest_in(rank, slot);
    while (id != none<RequestId> && pool_[id].selected) id = pool_[id].next_in_slot;
    if (id == none<RequestId>) continue;
    pool_[id].selected = true;
    selection_.push_back(id);
  }
  for (const RequestId id : selection_) pool_[id].selected = false;
  return selection_;
}

}  // namespace mpr
