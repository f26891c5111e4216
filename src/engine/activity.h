#pragma once

#include <bit>
#include <cstdint>

#include "base/diagnostic.h"
#include "base/types.h"

namespace mpr {

/// Names a sleep, a computation or a transfer to whoever started it.
struct Activity {
  std::uint32_t token = 0;   ///< The starter's own number for it.
  std::uint32_t serial = 0;  ///< Order of creation, which breaks ties in time. It is even.

  /// Within the network, one activity may stand for two: see Network::pair_up.
  static Activity of_pair(std::uint32_t number) { return {number, 1}; }
  bool is_pair() const { return serial % 2 != 0; }
};

/// Lets the jobs of one simulation each number their own activities: a token is such a number, and then the job's.
/// The simulation checks that the numbers fit.
class Tokens {
 public:
  Tokens(std::uint32_t job, std::size_t job_count)
      : job_(job), job_bits_(static_cast<int>(std::bit_width(job_count - 1))) {}

  template <class Id>
  std::uint32_t of(Id id) const {
    return index_of(id) << job_bits_ | job_;
  }
  template <class Id>
  Id id_in(std::uint32_t token) const {
    return static_cast<Id>(token >> job_bits_);
  }
  bool has_one_job() const { return job_bits_ == 0; }
  std::uint32_t job_in(std::uint32_t token) const { return token & ((1U << job_bits_) - 1); }

 private:
  std::uint32_t job_;
  int job_bits_;
};

struct Completion {
  Seconds due = 0;
  Activity activity;

  friend bool operator<(const Completion& a, const Completion& b) {
    return (a.due < b.due) | ((a.due == b.due) & (a.activity.serial < b.activity.serial));
  }
};

/// Ends a replay whose input was well formed, but cannot run to its end.
class ReplayFailure : public Error {
 public:
  explicit ReplayFailure(Diagnostic diagnostic) : Error(std::move(diagnostic), ExitStatus::failed) {}
};

}  // namespace mpr
