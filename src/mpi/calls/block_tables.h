#pragma once

#include <vector>

#include "mpi/calls/mpi_state.h"

namespace mpr {

/// Matches the posts of an all-to-all in which each member posts all its blocks at once, and then waits for them all.
///
/// Such a post can match only one other, so a table with a cell for each pair takes the place of mailboxes, messages
/// and requests. Strands take the same turns as they would with those, and so the times are the same. On 1,024 ranks in
/// full nodes that takes 60 % off the time and the memory of the replay.
///
/// It keeps nothing for observers or for a diagnosis. A replay that fails while a table is open is done again without.
class BlockTables {
 public:
  explicit BlockTables(MpiState& mpi);

  bool takes(const Strand& strand, const Step& step) const {
    return step.is_block && strand.background == none<RequestId> && members_of(strand.comm).size() < most_members_;
  }
  /// `post` is the step's. Throws ReplayFailure if it has no route, or does not fit its match.
  void post(Strand& strand, const Step& step, const Post& post);

  /// The tokens of blocks count down from the highest, as those of messages count up. A block has no record: its
  /// number is its receiver's rank, and above that its sender's place among the members, from 1, if the sender waits.
  bool is_block(std::uint32_t transfer) const { return transfer >= mpi_.messages.extent(); }
  void deliver(std::uint32_t transfer);

  std::uint32_t id_extent() const { return id_extent_; }
  bool any_open() const;

 private:
  static constexpr Bytes not_posted = -1;
  /// What one member has posted for another.
  struct Cell {
    Bytes sent = not_posted;
    Bytes room = not_posted;
  };

  /// A communicator has one at a time: no member ends the call before all have posted.
  struct Table {
    std::vector<std::vector<Cell>> rows;  ///< By member. Empty until it comes, which it may never do.
    std::size_t unmatched = 0;
    std::int32_t tag = 0;
  };

  const std::vector<Rank>& members_of(CommId comm) const { return mpi_.job.program.communicators()[comm].members; }
  Table& table_for(const Envelope& envelope);
  void depart(const Envelope& envelope, Rank sending_member, Bytes bytes);
  void complete(StrandId id);

  MpiState& mpi_;
  int rank_bits_;
  std::uint32_t highest_id_;
  std::size_t most_members_;  ///< For which the ids take half of all. 0 if there may be no tables.
  std::uint32_t id_extent_ = 0;
  IdVector<CommId, Table> tables_;
};

}  // namespace mpr
