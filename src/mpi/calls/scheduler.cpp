#include "mpi/calls/scheduler.h"

#include <bit>

namespace mpr {

Scheduler::Scheduler(const JobContext& job, const Protocol& protocol, Observers& observers)
    : job_(job),
      protocol_(protocol),
      observers_(observers),
      is_followed_(observers.any() || protocol.connections() != nullptr),
      ready_(std::bit_ceil(job.placement.size())),
      ready_mask_(ready_.size() - 1) {
  strands_.reserve(job.placement.size());
}

Strand& Scheduler::spawn(Strand strand, const Plan& plan) {
  strand.plan.follow(plan);
  const StrandId id = strands_.add(std::move(strand));
  strands_[id].id = id;
  if (strands_.extent() > ready_.size()) {
    // Whichever half a turn now falls into, it is found there.
    ready_.resize(2 * ready_.size());
    std::copy_n(ready_.begin(), ready_mask_ + 1, ready_.begin() + static_cast<std::ptrdiff_t>(ready_mask_ + 1));
    ready_mask_ = ready_.size() - 1;
  }
  make_ready(id);
  return strands_[id];
}

void Scheduler::release_caller(Strand& strand) {
  if (!strand.holds_caller) return;
  strand.holds_caller = strand.in_foreground = false;
  make_ready(strand_of(strand.rank()));
}

Turn Scheduler::sleep(Strand& strand, Seconds duration, Busy why) {
  if (duration <= 0) return Turn::goes_on;
  if (why != Busy::overhead && strand.in_foreground) protocol_.leave_library(strand.rank());
  job_.engine.sleep(duration, job_.tokens.of(strand.id));
  if (observers_.any() && strand.in_foreground) observers_.begin_busy(strand.rank(), why, duration);
  return Turn::blocks;
}

void Scheduler::tell_of_blocking(Rank rank) {
  if (observers_.any()) observers_.block(rank);
  protocol_.enter_library(rank);
}

Turn Scheduler::compute_and_tell(Strand& strand, Flops flops, Busy why) {
  const HostId host = job_.placement[strand.rank()];
  if (why != Busy::overhead) protocol_.leave_library(strand.rank());
  job_.engine.compute(host, flops, job_.tokens.of(strand.id));
  if (observers_.any()) {
    const double amount = why == Busy::computing ? flops : flops / job_.platform.hosts()[host].speed;
    observers_.begin_busy(strand.rank(), why, amount);
  }
  return Turn::blocks;
}

}  // namespace mpr
