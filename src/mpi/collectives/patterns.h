#pragma once

#include <algorithm>

#include "mpi/collectives/call.h"

/// Patterns of messages that serve several collectives. A batch is non-blocking operations, then a wait for all.
namespace mpr::coll {

Schedule nothing();
/// One blocking message between two members. Nothing for the others, or if the two are the same.
Schedule hand_over(Call call, Rank from, Rank to);

/// The root receives from all others in one batch; each of them has a batch of one send.
Schedule fan_in(Call call);
Schedule fan_out(Call call);
/// The same, but that the others use blocking calls.
Schedule fan_in_blocking(Call call);
Schedule fan_out_blocking(Call call);

/// One batch: for each other member in turn, a send and a receive.
Schedule all_pairs(Call call);
/// For each distance in turn, sends that far ahead and receives from that far behind.
Schedule shifts(Call call);
/// For each i in turn, swaps with member `rank ^ i`. That takes a power of two: any other size gets `shifts`.
Schedule pairwise(Call call);

/// Recursive doubling on any number of members. Aligned groups of 1, 2, 4... places swap what they hold. Where the
/// other group is cut short, those who have a partner in it pass its data on to those who have none.
/// `load(first, last)` is the size of what a group sends, and `room(first, last)` the size that its partners expect;
/// for `room`, `last` may lie beyond the last place.
template <class Load, class Room>
Schedule doubling(Call call, Load load, Room room) {
  const Rank place = call.place();
  for (Rank width = 1; width < call.size; width *= 2) {
    const Rank ours = place & -width;
    const Rank theirs = ours ^ width;
    if ((place ^ width) < call.size) {
      co_yield swap_with(call.at_place(place ^ width), load(ours, std::min(ours + width, call.size)),
                         room(theirs, theirs + width));
    }
    const Rank partnered = call.size - theirs;
    for (Rank hop = width / 2; hop > 0 && partnered > 0 && partnered < width; hop /= 2) {
      const Rank other = place ^ hop;
      const Rank first_without = (place & -(2 * hop)) + partnered;
      if (place < first_without && first_without <= other) co_yield send(call.at_place(other), load(theirs, call.size));
      if (other < first_without && first_without <= place) co_yield recv(call.at_place(other), room(theirs, call.size));
    }
  }
}

/// Passes size - 1 blocks on to the next member with blocking sends, with one receive of `room` bytes posted ahead.
/// `load(turn)` is the size of each.
template <class Load>
Schedule ring_posting_ahead(Call call, Load load, Bytes room) {
  for (Rank turn = 0; turn < call.size - 1; ++turn) {
    co_yield irecv(call.behind(1), room);
    if (turn > 0) co_yield wait();
    co_yield send(call.ahead(1), load(turn));
  }
  co_yield wait();
}

}  // namespace mpr::coll
