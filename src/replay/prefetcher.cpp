#include "replay/prefetcher.h"

namespace mpr {

void Prefetcher::fetch_for_wakes(std::span<const std::uint32_t> tokens) {
  strands_.clear();
  for (const std::uint32_t token : tokens) {
    strands_.push(&mpi_.strands[mpi_.job.tokens.id_in<StrandId>(token)]);
    prefetch(strands_.end()[-1]);
  }
  for (const Strand* strand : strands_) fetch_next_call(*strand);
  searches_.clear();
  for (const Strand* strand : strands_) {
    if (!strand->schedule && strand->cursor.next != nullptr) list_posts(strand->cursor);
  }
  for (const auto& [source, destination, role] : searches_) {
    mpi_.mailboxes.of(destination).visit_candidates(role, source, [&, from = source, to = destination](MessageId id) {
      prefetch(&mpi_.messages[id]);
      mpi_.job.engine.network().prefetch_new(host_of(from), host_of(to));
    });
  }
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
      if (request.owner == none<StrandId>) continue;
      strands_.push(&mpi_.strands[request.owner]);
      prefetch(strands_.end()[-1]);
    }
  });
  // Those that this or its mirror may let go on.
  const Strand** end =
      std::remove_if(strands_.begin(), strands_.end(), [](const Strand* strand) { return strand->awaited > 2; });
  strands_.end_at(end);
  for (const Strand* strand : strands_) fetch_next_call(*strand);
  for (const Strand* strand : strands_) mpi_.job.engine.processors().prefetch(host_of(strand->rank()));
}

}  // namespace mpr
