#pragma once

#include <vector>

#include "mpi/calls/strand.h"
#include "mpi/observers.h"

namespace mpr {

/// The strands of a job: which of them are ready for a turn, and the ways in which one stops being so.
class Scheduler {
 public:
  Scheduler(const JobContext& job, const Protocol& protocol, Observers& observers);

  Strand& operator[](StrandId id) { return strands_[id]; }
  const Strand& operator[](StrandId id) const { return strands_[id]; }
  std::uint32_t extent() const { return strands_.extent(); }

  /// A new strand, ready to follow `plan`. It may move all the others.
  Strand& spawn(Strand strand, const Plan& plan);
  void retire(const Strand& strand) { strands_.release(strand.id); }

  bool any_ready() const { return turns_given_ != turns_taken_; }
  std::size_t ready_count() const { return turns_given_ - turns_taken_; }
  StrandId ready_after(std::size_t turns) const { return ready_[(turns_taken_ + turns) & ready_mask_]; }
  /// First in, first out.
  void make_ready(StrandId id) { ready_[turns_given_++ & ready_mask_] = id; }
  StrandId take_ready() { return ready_[turns_taken_++ & ready_mask_]; }

  /// Until one of its requests completes.
  Turn block(Strand& strand) {
    if (strand.holds_caller) release_caller(strand);
    strand.blocked = true;
    strand.blocked_at = ++block_count_;
    if (is_followed_ && strand.in_foreground) tell_of_blocking(strand.rank());
    return Turn::blocks;
  }
  void unblock(Strand& strand) {
    if (!std::exchange(strand.blocked, false)) return;
    make_ready(strand.id);
    if (is_followed_ && strand.in_foreground) protocol_.leave_library(strand.rank());
  }
  /// Lets the caller of a non-blocking collective go on. Does nothing to a rank's own strand.
  void release_caller(Strand& strand);

  /// Both last until `wake`. A sleep of no time does not happen.
  Turn sleep(Strand& strand, Seconds duration, Busy why);
  [[gnu::always_inline]] Turn compute(Strand& strand, Flops flops, Busy why) {
    if (is_followed_ && strand.in_foreground) [[unlikely]]
      return compute_and_tell(strand, flops, why);
    job_.engine.compute(job_.placement[strand.rank()], flops, job_.tokens.of(strand.id));
    return Turn::blocks;
  }
  void wake(StrandId id) {
    make_ready(id);
    if (is_followed_ && observers_.any() && strands_[id].in_foreground) observers_.end_busy(strands_[id].rank());
  }

 private:
  void tell_of_blocking(Rank rank);
  Turn compute_and_tell(Strand& strand, Flops flops, Busy why);

  const JobContext job_;
  const Protocol& protocol_;
  Observers& observers_;
  bool is_followed_;  ///< Whether observers or the protocol must hear when a rank stops and goes on.
  Pool<StrandId, Strand> strands_;
  /// A ring with room for all strands. With Boost's, a turn took 25 instructions more.
  std::vector<StrandId> ready_;
  std::size_t ready_mask_;
  std::size_t turns_given_ = 0;
  std::size_t turns_taken_ = 0;
  std::uint64_t block_count_ = 0;
};

}  // namespace mpr
