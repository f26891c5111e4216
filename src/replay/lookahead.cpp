#include "replay/lookahead.h"

#include <span>

namespace mpr {

void Lookahead::start(StrandId id) {
  id_ = id;
  stage_ = id == none<StrandId> ? Stage::ready : Stage::calls;
  if (stage_ == Stage::calls) prefetch(&strands_[id]);
}

void Lookahead::take_stage() {
  const Strand& strand = strands_[id_];
  switch (stage_) {
    case Stage::calls:
      strand.prefetch_next_call();
      stage_ = strand.schedule || strand.cursor.next == nullptr ? Stage::ready : Stage::mailboxes;
      if (stage_ == Stage::mailboxes) prefetch(strand.cursor.next + cache_line);
      return;
    case Stage::mailboxes:
      read_posts(strand.cursor);
      stage_ = Stage::matches;
      return;
    default:
      for (const ComingPost& post : std::span(posts_).first(post_count_)) {
        mailboxes_.prefetch_match(post.role, post.envelope);
      }
      stage_ = Stage::ready;
  }
}

/// Notes the sends and receives that come next, up to the first other action.
void Lookahead::read_posts(ActionCursor cursor) {
  for (post_count_ = 0; post_count_ < posts_.size();) {
    const ActionKind kind = Program::peek(cursor);
    if (kind < ActionKind::send || kind > ActionKind::irecv) return;
    Action action;
    program_.read_like(ActionKind::send, cursor, action);  // a receive has the same fields
    const Rank peer = action.send.peer;
    if (peer < 0) return;
    const bool sends = sends_message(kind);
    const Envelope envelope{.source = sends ? cursor.rank : peer, .destination = sends ? peer : cursor.rank};
    mailboxes_.prefetch_mailbox(envelope);
    posts_[post_count_++] = {sends ? Role::sender : Role::receiver, envelope};
  }
}

}  // namespace mpr
