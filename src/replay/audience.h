#pragma once

#include <unordered_map>
#include <vector>

#include "engine/engine.h"
#include "mpi/mailboxes.h"
#include "replay/observer.h"

namespace mpr {

/// Tells the observers of a replay what happens, and keeps the dates and actions that only they need.
/// Callers ask `present` first, so that a replay without observers does none of this.
class Audience {
 public:
  Audience(std::vector<Observer*> observers, std::span<const HostId> placement, Engine& engine,
           const Messages& messages, const Mailboxes& mailboxes);

  bool present() const { return present_; }
  bool wants_usage() const { return wishes_.usage; }

  /// Calls a hook of every observer, with the time and then `arguments`.
  template <class Hook, class... Arguments>
  void tell(Hook hook, const Arguments&... arguments) {
    for (Observer* observer : observers_) (observer->*hook)(engine_.now(), arguments...);
  }

  void begin_action(Rank rank, const Action& action);
  /// Does nothing between actions.
  void end_action(Rank rank);
  void begin_busy(Rank rank, Busy why, double amount);
  void end_busy(Rank rank);
  void block(Rank rank);

  void posted(Mailboxes::Posted posted, Role role);
  void arrived(MessageId id);
  void received(MessageId id) { tell(&Observer::message_received, views_[id]); }
  /// The message has ended a wait of the rank.
  void unblock(Rank rank, MessageId id, Role role);
  /// A non-blocking collective has begun, or one of its messages has arrived.
  void begin_collective(RequestId collective, Rank rank);
  void note_progress(RequestId collective, MessageId id, Role role) { last_messages_[collective] = {views_[id], role}; }
  void unblock(Rank rank, RequestId collective);

  /// Tells of the links and hosts whose load has changed. Shares must be settled.
  void report_usage();
  void report_bottlenecks();

 private:
  struct RankView {
    Action action;
    Seconds action_started = unbounded;
    Seconds paused = 0;
    Busy why = Busy::computing;
  };
  struct LastMessage {
    MessageView message;
    Role role = Role::receiver;
  };
  using Loads = std::unordered_map<std::uint32_t, double>;

  template <class Id>
  void report_changes(Loads& known, Loads present, void (Observer::*hook)(Seconds, Id, double));

  bool present_;
  std::vector<Observer*> observers_;
  Observer::Wishes wishes_;
  std::span<const HostId> placement_;
  Engine& engine_;
  const Messages& messages_;
  const Mailboxes& mailboxes_;
  std::vector<RankView> ranks_;
  IdVector<MessageId, MessageView> views_;
  std::unordered_map<RequestId, LastMessage> last_messages_;
  std::uint64_t post_count_ = 0;
  Loads link_loads_;
  Loads host_loads_;
};

}  // namespace mpr
