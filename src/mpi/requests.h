#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/pool.h"
#include "mpi/message.h"
#include "trace/program.h"

namespace mpr {

/// A rank's own thread of actions has the rank's number; a non-blocking collective runs on a further strand.
enum class StrandId : std::uint32_t {};

struct Request {
  enum class Kind : std::uint8_t {
    send,
    receive,
    collective,
    settled,  ///< Nothing to wait for: a detached send, or an operation with the null process.
    spent,    ///< Holds the place of a request that a test has collected, for the wait that may follow.
  };
  enum class Awaited : std::uint8_t { no, among_all, among_any };

  StrandId owner{};
  MessageId message = none<MessageId>;  ///< Of a receive.
  Slot slot = none<Slot>;
  RequestId previous = none<RequestId>;
  RequestId next = none<RequestId>;
  RequestId next_in_slot = none<RequestId>;
  Kind kind = Kind::settled;
  Awaited awaited = Awaited::no;
  bool done = false;
  bool claimed = false;
  bool selected = false;  ///< Only while Requests::select runs.

  /// Whether collecting it takes a step of the rank.
  bool is_real() const { return kind < Kind::settled; }
};

struct RequestList {
  RequestId front = none<RequestId>;
  RequestId back = none<RequestId>;

  bool empty() const { return front == none<RequestId>; }
};

/// All requests, and which of them each rank's waits and tests can still name: its *listed* ones.
class Requests {
 public:
  explicit Requests(const Program& program);

  RequestId make(StrandId owner, Request::Kind kind) {
    return pool_.add({.owner = owner, .kind = kind, .done = kind >= Request::Kind::settled});
  }
  void release(RequestId id) { pool_.release(id); }
  Request& operator[](RequestId id) { return pool_[id]; }

  /// A request is on one RequestList at a time.
  void push(RequestList& list, RequestId id) {
    pool_[id].previous = list.back;
    pool_[id].next = none<RequestId>;
    (list.empty() ? list.front : pool_[list.back].next) = id;
    list.back = id;
  }
  void erase(RequestList& list, RequestId id) {
    const Request& request = pool_[id];
    (request.previous == none<RequestId> ? list.front : pool_[request.previous].next) = request.next;
    (request.next == none<RequestId> ? list.back : pool_[request.next].previous) = request.previous;
  }
  RequestId pop(RequestList& list) {
    const RequestId id = list.front;
    erase(list, id);
    return id;
  }

  void enlist(Rank rank, RequestId id, Slot slot, bool claimed);
  void unlist(Rank rank, RequestId id);
  /// None if the slot is none or empty.
  RequestId oldest_in(Rank rank, Slot slot) const {
    return slot == none<Slot> ? none<RequestId> : slots_[ranks_[rank].first_slot + index_of(slot)].front;
  }
  /// The listed requests that an action means, until the next call.
  std::span<const RequestId> select(Rank rank, RequestSet set, std::span<const Slot> slots);

 private:
  struct Listed {
    RequestList unclaimed;
    RequestList claimed;
    std::size_t first_slot = 0;
  };

  Pool<RequestId, Request> pool_;
  std::vector<Listed> ranks_;
  std::vector<RequestList> slots_;  ///< Linked by Request::next_in_slot.
  std::vector<RequestId> selection_;
};

}  // namespace mpr
