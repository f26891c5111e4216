#pragma once

#include "mpi/calls/lifecycle.h"
#include "replay/prefetcher.h"
#include "replay/replay.h"

namespace mpr {

/// What a replay needs of an action that sends or receives.
struct PostCall {
  Post post;
  RequestUse use;
  bool lacks_size = false;  ///< So it must probe for its message first.
};

/// One program on its hosts. It reads each rank's actions, and hands them and their ops to the calls that do them.
class Job {
 public:
  Job(const JobContext& context, std::vector<Observer*> observers, ActionEditor* editor);

  bool is_ready() const { return mpi_.strands.any_ready(); }
  /// Gives the ready strands their turns, but no more than `turns`. Returns how many of those are left.
  std::uint32_t take_turns(std::uint32_t turns);

  // What the engine reports.
  void wake(StrandId id) { mpi_.strands.wake(id); }
  void deliver(std::uint32_t transfer) {
    if (Connections* connections = mpi_.protocol.connections()) return deliver(*connections, transfer);
    if (posting_.blocks().is_block(transfer)) return posting_.blocks().deliver(transfer);
    note_arrival(MessageId{transfer});
    waiting_.complete_both_sides(MessageId{transfer});
  }
  /// Throws ReplayFailure if a rank still needs the host.
  void check_host(const Timeline& failure) const;

  bool has_ended() const { return lifecycle_.all_exited(); }
  /// It has never needed more ids at a time, for its strands or for its messages.
  std::uint32_t id_extent() const {
    return std::max(mpi_.strands.extent(), mpi_.messages.extent() + posting_.blocks().id_extent());
  }
  std::size_t open_messages() const { return mpi_.messages.in_use(); }
  /// See BlockTables.
  bool has_open_table() const { return posting_.blocks().any_open(); }
  // For when nothing is under way but the delays of ranks that poll.
  bool has_probe_that_can_succeed() const { return probing_.can_any_succeed(); }
  bool stop_lingering() { return lifecycle_.stop_lingering(); }
  Diagnostic describe_deadlock();

  Progress progress() const { return {mpi_.job.engine.now(), action_count_, posting_.message_count()}; }
  /// As far as it has come.
  ReplayResult result() const;
  Seconds init_time(Rank rank) const { return lifecycle_.init_time(rank); }

  Regeneration& regeneration() { return collectives_.regeneration(); }
  Prefetcher& prefetcher() { return prefetcher_; }

 private:
  void deliver(Connections& connections, std::uint32_t event);
  void note_arrival(MessageId id) {
    if (mpi_.observers.any()) mpi_.observers.arrived(id);
    posting_.note_arrival(id);
  }

  void take_turn(StrandId id);
  Turn execute(Strand& strand, Op op);
  Turn execute_rare(Strand& strand, Op op);

  Turn next_action(Strand& strand);
  Action read_like(ActionKind kind, Strand& strand);
  Turn next_action_in_full(Strand& strand);
  Turn begin_action(Strand& strand, const Action& action);
  Turn begin_computation(Strand& strand, Flops flops);
  Turn begin_send(Strand& strand, const PostCall& call);
  Turn begin_receive(Strand& strand, const PostCall& call);

  MpiState mpi_;
  Waiting waiting_;
  Probing probing_;
  Posting posting_;
  CollectiveCalls collectives_;
  Lifecycle lifecycle_;
  Prefetcher prefetcher_;

  ActionEditor* editor_;
  bool simulates_computation_;
  bool shows_actions_;  ///< To observers, or to the editor.
  Action action_;       ///< The one being read; kept because clearing it costs more than reading it.
  std::uint64_t action_count_ = 0;
};

}  // namespace mpr
