#include "replay/prefetcher.h"

#include <algorithm>

namespace mpr {

void Prefetcher::fetch_for_wakes(std::span<const std::uint32_t> tokens) {
  strands_.clear();
  for (const std::uint32_t token : tokens) fetch_strand(mpi_.job.tokens.id_in<StrandId>(token));
  for (const StrandId id : strands_) fetch_next_call(mpi_.strands[id]);
  searches_.clear();
  for (const StrandId id : strands_) {
    const Strand& strand = mpi_.strands[id];
    if (!strand.schedule && strand.cursor.next != nullptr) list_posts(strand.cursor);
  }
  for (const Search& search : searches_) {
    mpi_.mailboxes.of(search.destination).visit_candidates(search.role, search.source, [&](MessageId id) {
      prefetch(&mpi_.messages[id]);
      mpi_.job.engine.network().prefetch_new(host_of(search.source), host_of(search.destination));
    });
  }
}

inline void Prefetcher::fetch_strand(StrandId id) {
  strands_.push(id);
  prefetch(&mpi_.strands[id]);
}

inline void Prefetcher::fetch_next_call(const Strand& strand) const {
  prefetch(&strand.pending);
  prefetch(&host_of(strand.rank()));
  if (strand.cursor.next == nullptr) return;
  prefetch(strand.cursor.next);
  fetch_actions(strand);
}

/// The sends and receives that come next, up to the first other action.
inline void Prefetcher::list_posts(ActionCursor cursor) {
  constexpr int most_posts = 16;
  for (int posts = 0; posts < most_posts; ++posts) {
    const ActionKind kind = Program::peek(cursor);
    const bool sends = kind == ActionKind::send || kind == ActionKind::isend;
    if (!sends && kind != ActionKind::recv && kind != ActionKind::irecv) return;
    Action action;
    mpi_.job.program.read_like(ActionKind::send, cursor, action);  // a receive has the same fields
    const Rank peer = action.send.peer;
    if (peer < 0) return;
    const Search search = sends ? Search{cursor.rank, peer, Role::receiver} : Search{peer, cursor.rank, Role::sender};
    prefetch(&mpi_.mailboxes.of(search.destination));
    prefetch(&host_of(peer));
    searches_.push(search);
  }
}

/// Not every token is a message's id. One that is not leads to some record, which does no harm.
void Prefetcher::fetch_for_arrivals(std::span<const std::uint32_t> tokens) {
  const auto for_each_message = [&](auto visit) {
    for (const std::uint32_t token : tokens) {
      const auto id = mpi_.job.tokens.id_in<MessageId>(token);
      if (index_of(id) < mpi_.messages.extent()) visit(mpi_.messages[id]);
    }
  };
  for_each_message([](const Message& message) { prefetch(&message); });
  strands_.clear();
  for_each_message([this](const Message& message) {
    for (const Request& request : message.requests) {
      if (request.owner != none<StrandId>) fetch_strand(request.owner);
    }
  });
  // Only a strand that waits for this message, and at most its mirror, may go on to its next call.
  const auto waits_on = [this](StrandId id) { return mpi_.strands[id].awaited > 2; };
  strands_.end_at(std::ranges::remove_if(strands_, waits_on).begin());
  for (const StrandId id : strands_) fetch_next_call(mpi_.strands[id]);
  for (const StrandId id : strands_) mpi_.job.engine.processors().prefetch(host_of(mpi_.strands[id].rank()));
}

}  // namespace mpr
