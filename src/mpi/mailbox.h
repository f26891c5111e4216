#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "mpi/match_queue.h"

namespace mpr {

/// The unmatched sends to one rank and its unmatched receives, in posting order.
///
/// Most ranks have a few partners. So the oldest posts lie in the mailbox's own cache line, each with a mark that
/// spares a search the look at its message: those looks took a quarter of the time outside the engine at 5,120 ranks.
class alignas(cache_line) Mailbox {
 public:
  /// Valid until the next `push`, `take` or `find`.
  using Position = std::uint32_t;

  [[gnu::always_inline]] void push(Role role, const Envelope& envelope, MessageId message) {
    if (near_count_ == near_capacity || far_) return push_far(role, envelope.copy(), message);
    marks_[near_count_] = mark_of(role, envelope.source);
    near_[near_count_++] = message;
  }

  /// The oldest post of `role`, from `start` on, that matches `other`; or none.
  [[gnu::always_inline]] Position find(const Messages& messages, Role role, const Envelope& other, Position start = 0) {
    const Mark sought = mark_of(role, other.source);
    for (Position position = start; position < near_count_; ++position) {
      const Mark mark = marks_[position];
      const bool is_wild = role == Role::sender ? other.source == any_source && role_of(mark) == role
                                                : mark == mark_of(role, any_source);
      if ((mark == sought || is_wild) && matches(role, messages[near_[position]].post.envelope, other)) return position;
    }
    return far_ ? find_far(role, other.copy(), start) : none<Position>;
  }

  /// None for none.
  MessageId at(Role role, Position position) const {
    if (position == none<Position>) return none<MessageId>;
    if (position < near_capacity) return near_[position];
    return (*far_)[index_of(role)].entries()[position - near_capacity].message;
  }

  MessageId take(Role role, Position position) {
    if (position >= near_capacity) return take_far(role, position);
    const MessageId message = near_[position];
    for (--near_count_; position < near_count_; ++position) {
      marks_[position] = marks_[position + 1];
      std::swap(near_[position], near_[position + 1]);  // a plain copy would become a call of memmove
    }
    return message;
  }

  /// Visits the messages that `find` would look at for a post with this source, without reading them.
  template <class Visit>
  void visit_candidates(Role role, Rank source, Visit visit) const {
    for (Position position = 0; position < near_count_; ++position) {
      if (marks_[position] == mark_of(role, source)) visit(near_[position]);
    }
  }

  std::vector<MessageId> posts_of(Role role) const;

 private:
  /// A post's role, and the low bits of its source.
  using Mark = std::uint16_t;
  using Queues = std::array<MatchQueue, 2>;
  static constexpr Position near_capacity = 8;

  static Mark mark_of(Role role, Rank source) {
    return static_cast<Mark>(2 * static_cast<std::uint32_t>(source) + index_of(role));
  }
  static Role role_of(Mark mark) { return static_cast<Role>(mark % 2); }

  void push_far(Role role, Envelope envelope, MessageId message);
  Position find_far(Role role, Envelope other, Position start);
  MessageId take_far(Role role, Position position);

  std::array<Mark, near_capacity> marks_{};
  std::array<MessageId, near_capacity> near_{};
  Position near_count_ = 0;
  std::unique_ptr<Queues> far_;  ///< The later posts, by Role. Null if there are none.
};

}  // namespace mpr
