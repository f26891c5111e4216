#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "trace/compile/statement.h"
#include "trace/program.h"

namespace mpr {

/// Follows a rank's pending requests, to turn slots back into the keys of SimGrid's waits.
class RequestKeys {
 public:
  explicit RequestKeys(Rank rank) : rank_(rank) {}

  /// To be called with each action, in order. Returns the keys of the requests that a wait, a test or a waitall is
  /// about, valid until the next call.
  const std::vector<RequestKey>& follow(const Action& action);
  bool has_pending() const { return !pending_.empty(); }
  /// Whether a wait by key takes the right request, for each key returned so far.
  bool keys_suffice() const { return keys_suffice_; }

 private:
  struct Request {
    RequestKey key;
    Slot slot;
    bool claimed;
  };

  void add(const Action& post);
  void name_oldest_of(Slot slot, bool collects);
  void name(std::uint64_t post, bool collects);

  Rank rank_;
  std::uint64_t posts_ = 0;
  std::map<std::uint64_t, Request> pending_;  ///< By the number of the post, as are these, oldest first.
  std::unordered_map<Slot, std::set<std::uint64_t>> by_slot_;
  std::unordered_map<RequestKey, std::set<std::uint64_t>, RequestKey::Hash> by_key_;
  std::vector<RequestKey> named_;
  bool keys_suffice_ = true;
};

/// The first line of a rank whose request cannot be called by its source, destination and tag.
std::optional<std::uint32_t> first_wait_beyond_keys(const Program& program, Rank rank);

}  // namespace mpr
