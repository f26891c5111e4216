#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "recorder/rank_trace.h"

namespace mpr::recorder {

struct Communicator {
  MPI_Comm handle = MPI_COMM_NULL;
  std::string name;  ///< Empty for the world.
  int rank = 0;
  int size = 0;
};

/// Declares communicators in the trace, under names that all their members arrive at without exchanging a message:
/// a hash of the members, and of how many communicators of those members came before.
class Communicators {
 public:
  explicit Communicators(RankTrace& trace);

  /// Declares a communicator when it is first met. Throws Unmodelled unless it is a part of the world.
  const Communicator& find(MPI_Comm handle);
  /// Declares a communicator that was just made: its members make theirs in one order, but need not use them so.
  void add(MPI_Comm handle);
  /// Declares a copy of `original` that may not be touched yet, as after MPI_Comm_idup.
  void expect_copy(MPI_Comm original, MPI_Comm copy);

 private:
  std::shared_ptr<Communicator> attach(MPI_Comm handle);
  std::string declare(const std::vector<int>& members);

  RankTrace& trace_;
  Communicator world_;
  /// Each Communicator is shared with an attribute of its handle, which MPI discards before using the handle again.
  int attribute_key_ = MPI_KEYVAL_INVALID;
  /// Asking MPI for the attribute would take longer than posting a message.
  std::map<MPI_Comm, std::shared_ptr<Communicator>> known_;
  std::map<std::uint64_t, std::uint64_t> count_by_members_;
  std::map<MPI_Comm, std::string> expected_names_;
};

}  // namespace mpr::recorder
