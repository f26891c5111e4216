#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "mpi/call_overheads.h"
#include "mpi/collectives/collectives.h"
#include "replay/audience.h"
#include "replay/deadlock.h"
#include "replay/lookahead.h"
#include "replay/ready_queue.h"
#include "replay/replay.h"
#include "replay/strand.h"

namespace mpr {

/// One replay. Ready strands take turns, one step each; when none is ready the engine moves the clock on.
class Replayer {
 public:
  Replayer(const Scenario& scenario, const ReplayOptions& options);
  ReplayResult run();

 private:
  /// How an op leaves its strand.
  enum class Turn : std::uint8_t { goes_on, steps, blocks };

  // replayer.cpp: turns.
  void dedicate_cores();
  bool run_to_end();
  bool run_ready_strands();
  void look_ahead();
  void prefetch_turns();
  void take_turn(StrandId id);
  Turn execute(Strand& strand, Op op);
  Turn execute_rare(Strand& strand, Op op);
  bool may_go_on();
  bool is_stalled();
  Diagnostic describe_deadlock();

  // replayer_events.cpp: what the engine reports.
  void prefetch_arrivals(std::span<const Completion> arrived);
  void handle(const Engine::Events& events);
  void wake(StrandId id);
  void deliver(MessageId id);
  void tell_completion(RequestId id);
  void check_hosts(const Timeline& failure) const;

  // replayer_actions.cpp: from actions and collective steps to plans.
  Turn start(Strand& strand);
  Turn next_action(Strand& strand);
  void announce_action(const Strand& strand);
  Turn begin_rare_action(Strand& strand);
  Turn begin_computation(Strand& strand, Flops flops);
  void begin_collective(Strand& strand, const Action& action);
  Turn begin_in_background(Rank rank, const Action& action);
  void go_to_background(Strand& strand);
  Turn next_step(Strand& strand);
  Turn end_in_background(Strand& strand);
  Turn next_stage(Strand& strand);
  void finish(Rank rank);
  Turn linger(Strand& strand);

  // replayer_inline.h: the posts and waits that make up most of a replay.
  Turn begin_send(Strand& strand, const Post& send, const Keep& keep);
  Turn begin_receive(Strand& strand, const Post& receive, const Keep& keep);
  Turn post_send(Strand& strand, const Post& send, const Keep& keep);
  Turn post_receive(Strand& strand, const Post& receive, const Keep& keep);
  void keep_request(Strand& strand, RequestId id, const Keep& keep);
  void add_awaited(Strand& strand, RequestId id);
  void add_finished(Strand& strand, RequestId id);
  void complete(RequestId id, Request& request);
  Turn begin_wait(Strand& strand);
  Turn await(Strand& strand);
  Turn block(Strand& strand);
  Turn collect(Strand& strand);

  // replayer_messages.cpp: posts that take several turns, and probing.
  Turn begin_exchange(Strand& strand);
  Turn post_kept_send(Strand& strand);
  Turn post_kept_receive(Strand& strand);
  Turn keep_nothing(Strand& strand);
  Turn pay(Strand& strand, SizeTable Overheads::* overhead, const Post& send);
  Turn lock(Strand& strand, Rank mailbox);
  Turn unlock(Rank mailbox);
  Turn begin_probe(Strand& strand);
  Turn pay_probe(Strand& strand);
  void look_for(Strand& strand, MessageId found);
  Turn conclude_probe(Strand& strand);
  void unpark(Rank rank);

  // replayer_waits.cpp: waiting and testing.
  Turn begin_completion(Strand& strand, const Action& action);
  void await_listed(Strand& strand, RequestId id);
  std::span<const RequestId> selection_of(const Strand& strand);
  Turn take_in(Strand& strand);
  Turn await_any(Strand& strand);
  Turn choose_finished(Strand& strand);
  Turn conclude_test(Strand& strand);
  Turn sleep(Strand& strand, Seconds duration, Busy why);
  Turn compute(Strand& strand, Flops flops, Busy why);

  StrandId id_of(const Strand& strand) const { return static_cast<StrandId>(&strand - &strands_[StrandId{0}]); }
  static StrandId strand_of(Rank rank) { return static_cast<StrandId>(rank); }
  static Turn follow(Strand& strand, const Plans::Plan& plan) {
    strand.op = plan.data();
    return Turn::goes_on;
  }
  static Turn step_if(bool condition) { return condition ? Turn::steps : Turn::goes_on; }

  const Program& program_;
  const Platform& platform_;
  const Settings& settings_;
  std::span<const HostId> placement_;
  const ReplayOptions& options_;

  Engine engine_;
  Messages messages_;
  Mailboxes mailboxes_;
  Listings listings_;
  Collectives collectives_;
  CallOverheads overheads_;
  Plans plans_;
  Audience audience_;

  Pool<StrandId, Strand> strands_;
  std::vector<RankState> ranks_;
  ReadyQueue ready_;
  Lookahead lookahead_;
  bool looks_ahead_;
  /// Whether it matters which request a wait collects, to observers or for its overhead. Else they are only counted.
  bool takes_in_requests_;
  bool announces_actions_;    ///< To observers, or to an editor.
  double edited_amount_ = 0;  ///< Of the action that was last announced to an editor.
  Action action_;             ///< The one being read; kept because clearing it costs more than reading it.

  Rank unfinished_;
  Rank unexited_;
  ReplayResult result_;
  std::uint32_t turns_ = 0;
  std::uint64_t block_count_ = 0;

  /// Tests and probes wait longer after each miss. As in SimGrid, all ranks share the two counts.
  double test_misses_ = 0;
  double probe_misses_ = 0;
  std::set<Rank> pollers_;  ///< Ranks that are probing or lingering, and would for ever if nothing else happened.
  std::set<Rank> parked_;   ///< Probing without a delay: they look again at the next send.
  bool lingering_is_over_ = false;
  std::vector<std::int32_t> sends_under_way_;                   ///< By rank, where ranks linger.
  std::unordered_map<Rank, std::deque<StrandId>> lock_queues_;  ///< Who waits for each mailbox's lock.
  std::map<std::pair<Rank, CommId>, std::int32_t> background_calls_;
};

}  // namespace mpr
