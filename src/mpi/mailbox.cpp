#include "mpi/mailbox.h"

#include <algorithm>

namespace mpr {

void Mailbox::push_far(Role role, Envelope envelope, MessageId message) {
  if (!far_) far_ = std::make_unique<Queues>(Queues{MatchQueue(Role::sender), MatchQueue(Role::receiver)});
  (*far_)[index_of(role)].push(envelope, message);
}

Mailbox::Position Mailbox::find_far(Role role, Envelope other, Position start) {
  MatchQueue& queue = (*far_)[index_of(role)];
  const Position found = start <= near_capacity ? queue.find(other) : queue.find_from(start - near_capacity, other);
  return found == none<Position> ? found : near_capacity + found;
}

MessageId Mailbox::take_far(Role role, Position position) {
  const MessageId message = at(role, position);
  (*far_)[index_of(role)].erase(position - near_capacity);
  if (std::ranges::all_of(*far_, &MatchQueue::empty)) far_.reset();
  return message;
}

std::vector<MessageId> Mailbox::posts_of(Role role) const {
  std::vector<MessageId> posts;
  for (Position position = 0; position < near_count_; ++position) {
    if (role_of(marks_[position]) == role) posts.push_back(near_[position]);
  }
  if (!far_) return posts;
  for (const MatchQueue::Entry& entry : (*far_)[index_of(role)].entries()) {
    if (entry.message != none<MessageId>) posts.push_back(entry.message);
  }
  return posts;
}

}  // namespace mpr
