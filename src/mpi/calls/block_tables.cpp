#include "mpi/calls/block_tables.h"

#include <algorithm>
#include <bit>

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
      rank_bits_(static_cast<int>(std::bit_width(mpi.job.placement.size()))),
      highest_id_(mpi.job.tokens.id_in<std::uint32_t>(none<std::uint32_t>) - 1),
      most_members_(mpi.job.can_be_done_again && are_posts_plain(mpi) ? highest_id_ / 2 >> rank_bits_ : 0) {}

inline BlockTables::Table& BlockTables::table_for(const Envelope& envelope) {
  Table& table = beside(tables_, envelope.comm);
  if (table.unmatched == 0) [[unlikely]] {
    table.rows.resize(members_of(envelope.comm).size());
    id_extent_ = std::max(id_extent_, static_cast<std::uint32_t>(table.rows.size() + 1) << rank_bits_);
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

  // Members post in the order of their peers, up or down, and each peer's cell is in another row.
  const std::size_t soon = static_cast<std::size_t>(step.peer) + (sends ? -4 : 4);
  if (soon < table.rows.size() && !table.rows[soon].empty()) prefetch(&table.rows[soon][step.member]);

  const std::vector<Cell>& other = table.rows[step.peer];
  if (other.empty()) return;
  const Bytes sent = sends ? post.bytes : other[step.member].sent;
  const Bytes room = sends ? other[step.member].room : post.bytes;
  if (sent == not_posted || room == not_posted) return;
  if (sent > room) give_up();
  depart(post.envelope, sends ? step.member : step.peer, sent);
  if (--table.unmatched == 0) table = {};
}

inline void BlockTables::depart(const Envelope& envelope, Rank sending_member, Bytes bytes) {
  const JobContext& job = mpi_.job;
  const Rank waiting_sender = mpi_.protocol.is_detached({.bytes = bytes}) ? 0 : sending_member + 1;
  const auto number = static_cast<std::uint32_t>(waiting_sender << rank_bits_ | envelope.destination);
  job.engine.transfer(job.placement[envelope.source], job.placement[envelope.destination], bytes,
                      job.tokens.of(MessageId{highest_id_ - number}));
}

/// The two strands go on in the order in which they blocked. The receiver is still in the call.
void BlockTables::deliver(std::uint32_t transfer) {
  const std::uint32_t number = highest_id_ - transfer;
  const StrandId receiver{number & ((1U << rank_bits_) - 1)};
  const std::uint32_t waiting_sender = number >> rank_bits_;
  if (waiting_sender == 0) return complete(receiver);
  const StrandId sender = strand_of(members_of(mpi_.strands[receiver].comm)[waiting_sender - 1]);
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
