#include "mpi/calls/block_tables.h"

#include <algorithm>

namespace mpr {
namespace {

/// Whether a post does nothing but wait for its match, and its message nothing but end a wait.
bool are_posts_plain(const MpiState& mpi) {
  const Settings& settings = mpi.job.settings;
  return mpi.overheads.all_free() && !settings.uses_connections() && settings.mpi.eager_below == 0 &&
         settings.ranks.ending != RankSettings::Ending::abandon_then_barrier;
}

[[noreturn]] void give_up() { throw ReplayFailure({.message = "the members of an all-to-all disagree"}); }

}  // namespace

BlockTables::BlockTables(MpiState& mpi)
    : mpi_(mpi),
      is_on_(mpi.job.can_be_done_again && are_posts_plain(mpi)),
      highest_id_(mpi.job.tokens.id_in<std::uint32_t>(none<std::uint32_t>) - 1) {}

inline BlockTables::Table& BlockTables::table_for(const Envelope& envelope) {
  Table& table = beside(tables_, envelope.comm);
  if (table.unmatched == 0) [[unlikely]] {
    table.rows.resize(mpi_.job.program.communicators()[envelope.comm].members.size());
    table.unmatched = table.rows.size() * (table.rows.size() - 1);
    table.tag = envelope.tag;
  }
  if (table.tag != envelope.tag) give_up();
  return table;
}

void BlockTables::post(Strand& strand, const Step& step, const Post& post) {
  Table& table = table_for(post.envelope);
  const bool sends = step.kind == Step::Kind::isend;
  if (!sends || !mpi_.protocol.is_detached(post)) ++strand.awaited;

  std::vector<Cell>& own = table.rows[step.member];
  if (own.empty()) own.resize(table.rows.size());
  (sends ? own[step.peer].sent : own[step.peer].room) = post.bytes;

  const std::vector<Cell>& other = table.rows[step.peer];
  if (other.empty()) return;
  const Bytes sent = sends ? post.bytes : other[step.member].sent;
  const Bytes room = sends ? other[step.member].room : post.bytes;
  if (sent == not_posted || room == not_posted) return;
  if (sent > room) give_up();
  depart(post.envelope, sent);
  if (--table.unmatched == 0) table = {};
}

inline void BlockTables::depart(const Envelope& envelope, Bytes bytes) {
  const JobContext& job = mpi_.job;
  const StrandId sender = mpi_.protocol.is_detached({.bytes = bytes}) ? none<StrandId> : strand_of(envelope.source);
  const BlockId id = blocks_.add({sender, strand_of(envelope.destination)});
  job.engine.transfer(job.placement[envelope.source], job.placement[envelope.destination], bytes,
                      job.tokens.of(BlockId{highest_id_ - index_of(id)}));
}

/// The two strands go on in the order in which they blocked.
void BlockTables::deliver(std::uint32_t transfer) {
  const BlockId id{highest_id_ - transfer};
  const auto [sender, receiver] = blocks_[id];
  blocks_.release(id);
  if (sender == none<StrandId>) return complete(receiver);
  const bool sender_first = mpi_.strands[sender].blocked_at < mpi_.strands[receiver].blocked_at;
  complete(sender_first ? sender : receiver);
  complete(sender_first ? receiver : sender);
}

inline void BlockTables::complete(StrandId id) {
  Strand& strand = mpi_.strands[id];
  mpi_.strands.unblock(strand);
  ++strand.finished;
}

bool BlockTables::any_open() const {
  return std::ranges::any_of(tables_, [](const Table& table) { return table.unmatched > 0; });
}

}  // namespace mpr
