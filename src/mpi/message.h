#pragma once

#include <array>
#include <cstdint>

#include "base/pool.h"
#include "trace/action.h"

namespace mpr {

enum class MessageId : std::uint32_t {};
/// One side of a message.
enum class RequestId : std::uint32_t {};
/// A rank's own thread of actions has the rank's number; a non-blocking collective runs on a further strand.
enum class StrandId : std::uint32_t {};

constexpr StrandId strand_of(Rank rank) { return static_cast<StrandId>(rank); }
constexpr RequestId request_of(MessageId message, Role role) {
  return RequestId{2 * index_of(message) + index_of(role)};
}
constexpr Role role_of(RequestId request) { return static_cast<Role>(index_of(request) % 2); }
constexpr MessageId message_of(RequestId request) { return MessageId{index_of(request) / 2}; }

/// What matching goes by. A receive's may hold any_source and any_tag; a collective's tag is negative.
struct Envelope {
  Rank source = 0;
  Rank destination = 0;
  std::int32_t tag = 0;
  CommId comm = CommId::world;

  /// For a call on a rare path: passing the original would keep it out of the registers on all paths.
  [[gnu::always_inline]] Envelope copy() const { return {source, destination, tag, comm}; }
  bool is_internal() const { return tag < 0 && tag != any_tag; }
  /// For two envelopes of one destination.
  bool accepts(const Envelope& sent) const {
    return (source == sent.source || source == any_source) && (tag == sent.tag || (tag == any_tag && sent.tag >= 0)) &&
           comm == sent.comm;
  }
};

/// Whether the envelope that one `role` has posted matches that of the other role.
inline bool matches(Role role, const Envelope& posted, const Envelope& other) {
  return role == Role::sender ? other.accepts(posted) : posted.accepts(other);
}

/// A send or a receive, as its rank asks for it.
struct Post {
  Envelope envelope;
  Bytes bytes = 0;
  std::uint32_t line = 0;
  Datatype type;
  SendMode mode = SendMode::standard;

  /// Field by field. Assigned as a whole, a post in registers goes through the stack, and reading it back stalls.
  [[gnu::always_inline]] void store_in(Post& place) const {
    place.envelope.source = envelope.source;
    place.envelope.destination = envelope.destination;
    place.envelope.tag = envelope.tag;
    place.envelope.comm = envelope.comm;
    place.bytes = bytes;
    place.line = line;
    place.type.id = type.id;
    place.type.size = type.size;
    place.mode = mode;
  }
  [[gnu::always_inline]] Post copy() const {
    Post post;
    store_in(post);
    return post;
  }
};

/// A post that has no match.
struct OpenPost {
  Post post;
  bool sent = false;
  RequestId request = none<RequestId>;
};

struct Request {
  enum class Kind : std::uint8_t {
    send,
    receive,
    collective,
    settled,  ///< Nothing to wait for: a detached send, or an operation with the null process.
    spent,    ///< Holds the place of a request that a test has collected, for the wait that may follow.
    released,
  };
  enum class Awaited : std::uint8_t {
    no,
    among_all,
    among_any,
    indexed,            ///< FinishedRequests is to hear of its completion.
    indexed_among_any,  ///< Both of those.
  };

  StrandId owner = none<StrandId>;  ///< None until this side is posted.
  RequestId previous = none<RequestId>;
  RequestId next = none<RequestId>;
  Kind kind = Kind::released;
  Awaited awaited = Awaited::no;
  bool done = false;
  bool has_slot = false;

  /// Whether collecting it takes a step of the rank.
  bool is_real() const { return kind < Kind::settled; }
  bool is_indexed() const { return awaited >= Awaited::indexed; }
};

struct RequestList {
  RequestId front = none<RequestId>;
  RequestId back = none<RequestId>;

  bool empty() const { return front == none<RequestId>; }
};

/// Made by whichever side posts first, and gone once both have released their requests. All of it is one cache line:
/// by its arrival it has left the cache, and the way from it to its ranks took a fifth of the time outside the engine.
struct Message {
  Post post;                        ///< The send; until there is one, the receive.
  std::array<Request, 2> requests;  ///< By Role.
};
static_assert(sizeof(Message) == cache_line);

/// All messages, and with them all requests.
class Messages {
 public:
  Message& operator[](MessageId id) { return pool_[id]; }
  const Message& operator[](MessageId id) const { return pool_[id]; }
  Request& operator[](RequestId id) { return pool_[message_of(id)].requests[index_of(id) % 2]; }
  std::uint32_t extent() const { return pool_.extent(); }
  std::size_t in_use() const { return pool_.in_use(); }

  /// A message of which neither side is posted yet.
  MessageId open() {
    const MessageId id = pool_.take();
    pool_[id].requests[index_of(Role::sender)] = {.kind = Request::Kind::send};
    pool_[id].requests[index_of(Role::receiver)] = {.kind = Request::Kind::receive};
    return id;
  }

  /// A request that has no message.
  RequestId make_request(StrandId owner, Request::Kind kind) {
    const Request request{.owner = owner, .kind = kind, .done = kind >= Request::Kind::settled};
    return request_of(pool_.add({.requests = {request, Request{}}}), Role::sender);
  }

  void release(RequestId id) {
    (*this)[id].kind = Request::Kind::released;
    if ((*this)[RequestId{index_of(id) ^ 1}].kind == Request::Kind::released) pool_.release(message_of(id));
  }

  /// A request is on one RequestList at a time.
  void push(RequestList& list, RequestId id) {
    (*this)[id].previous = list.back;
    (*this)[id].next = none<RequestId>;
    (list.empty() ? list.front : (*this)[list.back].next) = id;
    list.back = id;
  }
  void erase(RequestList& list, RequestId id) {
    const Request& request = (*this)[id];
    (request.previous == none<RequestId> ? list.front : (*this)[request.previous].next) = request.next;
    (request.next == none<RequestId> ? list.back : (*this)[request.next].previous) = request.previous;
  }
  RequestId pop(RequestList& list) {
    const RequestId id = list.front;
    list.front = (*this)[id].next;
    (list.empty() ? list.back : (*this)[list.front].previous) = none<RequestId>;
    return id;
  }

 private:
  Pool<MessageId, Message> pool_;
};

}  // namespace mpr
