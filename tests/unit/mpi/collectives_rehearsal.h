#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "mpi/collectives/schedule.h"

namespace mpr {

/// Runs the schedules of up to 64 members against each other, without a clock. Every send is a rendezvous, which is
/// the hardest case for ending. A message tells its receiver of all whom its sender had heard from when it posted.
class Rehearsal {
 public:
  struct Member {
    Schedule schedule;
    std::uint64_t heard_from = 0;  ///< A bit for each member.
    Bytes sent = 0;
    Bytes received = 0;
    std::array<std::vector<std::size_t>, lane_count> lanes;
    std::vector<std::size_t> awaited;
    std::vector<std::size_t> unmatched;  ///< Its own receives, and the sends aimed at it.
  };

  explicit Rehearsal(std::vector<Schedule> schedules) : members_(schedules.size()) {
    const auto size = static_cast<Rank>(schedules.size());
    for (Rank rank = 0; rank < size; ++rank) {
      members_[rank].schedule = std::move(schedules[rank]);
      members_[rank].heard_from = std::uint64_t{1} << rank;
    }
    for (bool moved = true; moved;) {
      moved = false;
      for (Rank rank = 0; rank < size; ++rank) {
        while (advance(rank)) moved = true;
      }
    }
    for (const Member& each : members_) {
      if (each.schedule) fault_ = "a member never ends";
      if (!each.unmatched.empty() && fault_.empty()) fault_ = "a post is never matched";
      for (const auto& lane : each.lanes) {
        if (!lane.empty() && fault_.empty()) fault_ = "a request is never waited for";
      }
    }
  }

  /// Empty if all went well.
  const std::string& fault() const { return fault_; }
  const Member& member(Rank rank) const { return members_[rank]; }

 private:
  struct Post {
    Rank sender = 0;
    bool is_send = false;
    bool is_matched = false;
    Bytes bytes = 0;
    std::uint64_t news = 0;
  };

  bool advance(Rank rank) {
    Member& self = members_[rank];
    for (; !self.awaited.empty(); self.awaited.pop_back()) {
      const Post& awaited = posts_[self.awaited.back()];
      if (!awaited.is_matched) return false;
      self.heard_from |= awaited.news;
    }
    const Step* step = self.schedule.next();
    if (step != nullptr) take(rank, *step);
    return step != nullptr;
  }

  void take(Rank rank, const Step& step) {
    std::vector<std::size_t>& awaited = members_[rank].awaited;
    std::vector<std::size_t>& lane = members_[rank].lanes.at(step.lane);
    switch (step.kind) {
      case Step::Kind::send: awaited.push_back(post(rank, step.peer, true, step.bytes)); break;
      case Step::Kind::recv: awaited.push_back(post(step.peer, rank, false, step.bytes)); break;
      case Step::Kind::isend: lane.push_back(post(rank, step.peer, true, step.bytes)); break;
      case Step::Kind::irecv: lane.push_back(post(step.peer, rank, false, step.bytes)); break;
      case Step::Kind::exchange:
        awaited.push_back(post(rank, step.peer, true, step.bytes));
        awaited.push_back(post(step.source, rank, false, step.source_bytes));
        break;
      case Step::Kind::wait:
        if (lane.empty()) break;
        awaited.push_back(lane.front());
        lane.erase(lane.begin());
        break;
      case Step::Kind::wait_all: awaited.swap(lane); break;
      case Step::Kind::compute:
      case Step::Kind::turn_around: break;
    }
  }

  std::size_t post(Rank sender, Rank receiver, bool is_send, Bytes bytes) {
    if (bytes < 0) fault_ = "a size is negative";
    const std::size_t fresh = posts_.size();
    const std::uint64_t news = members_.at(sender).heard_from;
    posts_.push_back({sender, is_send, false, bytes, is_send ? news : 0});
    std::vector<std::size_t>& unmatched = members_.at(receiver).unmatched;
    const auto match = std::ranges::find_if(
        unmatched, [&](std::size_t old) { return posts_[old].sender == sender && posts_[old].is_send != is_send; });
    if (match == unmatched.end()) {
      unmatched.push_back(fresh);
      return fresh;
    }
    Post& message = posts_[is_send ? fresh : *match];
    Post& receive = posts_[is_send ? *match : fresh];
    if (message.bytes > receive.bytes) fault_ = "a receive is too short";
    message.is_matched = receive.is_matched = true;
    receive.news = message.news;
    members_[sender].sent += message.bytes;
    members_[receiver].received += message.bytes;
    unmatched.erase(match);
    return fresh;
  }

  std::vector<Member> members_;
  std::vector<Post> posts_;
  std::string fault_;
};

}  // namespace mpr
