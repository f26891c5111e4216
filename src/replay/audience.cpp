#include "replay/audience.h"

#include <algorithm>
#include <cmath>

namespace mpr {

Audience::Audience(std::vector<Observer*> observers, std::span<const HostId> placement, Engine& engine,
                   const Messages& messages, const Mailboxes& mailboxes)
    : present_(!observers.empty()),
      observers_(std::move(observers)),
      placement_(placement),
      engine_(engine),
      messages_(messages),
      mailboxes_(mailboxes),
      ranks_(present_ ? placement.size() : 0) {
  for (const Observer* observer : observers_) {
    const Observer::Wishes wishes = observer->wishes();
    wishes_ = {wishes_.routes || wishes.routes, wishes_.usage || wishes.usage,
               wishes_.bottlenecks || wishes.bottlenecks};
  }
  if (wishes_.usage) engine.network().follow_transfers();
  if (wishes_.bottlenecks) engine.network().shares().time_bottlenecks();
}

void Audience::begin_action(Rank rank, const Action& action) {
  ranks_[rank].action = action;
  ranks_[rank].action_started = engine_.now();
  tell(&Observer::action_started, rank, action);
}

void Audience::end_action(Rank rank) {
  const Seconds started = std::exchange(ranks_[rank].action_started, unbounded);
  if (started != unbounded) tell(&Observer::action_ended, rank, ranks_[rank].action, started);
}

void Audience::begin_busy(Rank rank, Busy why, double amount) {
  ranks_[rank].paused = engine_.now();
  ranks_[rank].why = why;
  tell(&Observer::busy_started, rank, why, amount);
}

void Audience::end_busy(Rank rank) { tell(&Observer::busy_ended, rank, ranks_[rank].why, ranks_[rank].paused); }

void Audience::block(Rank rank) {
  ranks_[rank].paused = engine_.now();
  tell(&Observer::blocked, rank);
}

void Audience::posted(Mailboxes::Posted posted, Role role) {
  MessageView& view = beside(views_, posted.message);
  if (!posted.matched) view = {};
  ++post_count_;
  if (role == Role::sender || !posted.matched) {
    const Post& post = messages_[posted.message].post;
    view.serial = post_count_;
    view.source = post.envelope.source;
    view.destination = post.envelope.destination;
    view.tag = post.envelope.tag;
    view.comm = post.envelope.comm;
    view.bytes = post.bytes;
    view.internal = post.envelope.is_internal();
    view.detached = role == Role::sender && mailboxes_.is_detached(post);
  }
  (role == Role::sender ? view.sent : view.expected) = engine_.now();
  if (posted.departed) view.departed = engine_.now();
  tell(&Observer::message_posted, view, role);
}

void Audience::arrived(MessageId id) {
  MessageView& view = views_[id];
  view.arrived = engine_.now();
  std::span<const LinkId> links;
  if (wishes_.routes) links = engine_.network().route(placement_[view.source], placement_[view.destination]);
  tell(&Observer::message_arrived, view, links);
}

void Audience::unblock(Rank rank, MessageId id, Role role) {
  tell(&Observer::unblocked, rank, ranks_[rank].paused, views_[id], role);
}

/// Until it has a real message, the collective counts as an empty one from the rank to itself.
void Audience::begin_collective(RequestId collective, Rank rank) {
  const Seconds now = engine_.now();
  last_messages_[collective] = {{.source = rank,
                                 .destination = rank,
                                 .internal = true,
                                 .sent = now,
                                 .expected = now,
                                 .departed = now,
                                 .arrived = now}};
}

void Audience::unblock(Rank rank, RequestId collective) {
  const LastMessage& last = last_messages_[collective];
  tell(&Observer::unblocked, rank, ranks_[rank].paused, last.message, last.role);
}

void Audience::report_usage() {
  Loads links;
  engine_.network().add_usage(links);
  report_changes(link_loads_, std::move(links), &Observer::link_usage);
  Loads hosts;
  engine_.processors().add_usage(hosts);
  report_changes(host_loads_, std::move(hosts), &Observer::host_usage);
}

template <class Id>
void Audience::report_changes(Loads& known, Loads present, void (Observer::*hook)(Seconds, Id, double)) {
  constexpr double rounding = 1e-9;
  std::vector<std::pair<std::uint32_t, double>> changes;
  for (const auto& [index, load] : known) {
    if (!present.contains(index)) changes.emplace_back(index, 0);
  }
  for (auto& [index, load] : present) {
    const double before = known[index];
    if (std::abs(load - before) > rounding * load) {
      changes.emplace_back(index, load);
    } else {
      load = before;
    }
  }
  std::ranges::sort(changes);
  for (const auto& [index, load] : changes) tell(hook, static_cast<Id>(index), load);
  known = std::move(present);
}

void Audience::report_bottlenecks() {
  const std::vector<Seconds> totals = engine_.network().shares().bottleneck_times();
  for (std::uint32_t link = 0; link < totals.size(); ++link) {
    if (totals[link] == 0) continue;
    for (Observer* observer : observers_) observer->link_was_bottleneck(LinkId{link}, totals[link]);
  }
}

}  // namespace mpr
