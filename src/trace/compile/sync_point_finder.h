#pragma once

#include <utility>
#include <vector>

#include "trace/compile/action_packer.h"

namespace mpr {

/// Notes the SyncPoints of one rank after another, as their actions are packed.
class SyncPointFinder {
 public:
  SyncPointFinder(const IdVector<CommId, Communicator>& communicators, const ActionPacker& packer)
      : communicators_(communicators), packer_(packer) {}

  /// Before the action is packed. One that repeats an earlier one may be left out, unless it is a collective.
  void note(const Action& action) {
    is_usable_ &= !depends_on_order(action) && (action.kind != ActionKind::init || points_.count == 0);
    if (!synchronises_all(action, communicators_) || communicators_[action.comm].members.size() > most_ranks) return;
    if (points_.count++ % points_.stride != 0) return;
    places_.push_back(packer_.place());
    if (places_.size() > most_kept) thin_out();
  }

  /// After the packer's `finish_rank`.
  void finish_rank(Rank rank, Program::Parts& parts) {
    if (is_usable_ && !parts.sync_points.empty()) {
      for (const ActionPacker::Place& place : places_) points_.kept.push_back(packer_.cursor_at(place, rank));
      parts.sync_points[static_cast<std::size_t>(rank)] = std::move(points_);
    }
    points_ = {};
    places_.clear();
    is_usable_ = true;
  }

  /// Before any rank.
  static void make_room(Program::Parts& parts) {
    if (parts.ranks.size() <= most_ranks) parts.sync_points.resize(parts.ranks.size());
  }

 private:
  /// Together these bound the memory at 64 MiB.
  static constexpr std::size_t most_kept = 128;
  static constexpr std::size_t most_ranks = 1 << 15;

  /// Whether what it does can turn on the order of events at one instant, or on counts that all ranks share.
  static bool depends_on_order(const Action& action) {
    const Side& wanted = action.receive;
    if (receives_message(action.kind)) return wanted.peer == any_source || wanted.tag == any_tag || wanted.count < 0;
    return is_choice(action.kind) || action.kind == ActionKind::icollective;
  }

  void thin_out() {
    for (std::size_t place = 0; place < places_.size(); place += 2) places_[place / 2] = places_[place];
    places_.resize((places_.size() + 1) / 2);
    points_.stride *= 2;
  }

  const IdVector<CommId, Communicator>& communicators_;
  const ActionPacker& packer_;
  SyncPoints points_;
  std::vector<ActionPacker::Place> places_;
  bool is_usable_ = true;
};

}  // namespace mpr
