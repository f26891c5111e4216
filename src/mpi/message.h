#pragma once

#include <cstdint>

#include "base/pool.h"
#include "trace/action.h"

namespace mpr {

enum class MessageId : std::uint32_t {};
enum class RequestId : std::uint32_t {};

/// What matching goes by. A receive's may hold any_source and any_tag; a collective's tag is negative.
struct Envelope {
  Rank source = 0;
  Rank destination = 0;
  std::int32_t tag = 0;
  CommId comm = CommId::world;

  bool is_internal() const { return tag < 0 && tag != any_tag; }
  /// For two envelopes of one destination.
  bool accepts(const Envelope& sent) const {
    return (source == sent.source || source == any_source) && (tag == sent.tag || (tag == any_tag && sent.tag >= 0)) &&
           comm == sent.comm;
  }
};

/// A send or a receive, as its rank asks for it.
struct Post {
  Envelope envelope;
  Bytes bytes = 0;
  std::uint32_t line = 0;
  Datatype type;
  SendMode mode = SendMode::standard;
};

/// Made by whichever side posts first, and gone once the receiver has collected it.
struct Message {
  Post post;                 ///< The send; until there is one, the receive.
  std::uint64_t ticket = 0;  ///< Orders the messages in queues; 0 outside them.
  MessageId previous = none<MessageId>;
  MessageId next = none<MessageId>;
  RequestId send = none<RequestId>;  ///< None if it is detached.
  RequestId receive = none<RequestId>;
  bool sent = false;
  bool arrived = false;
};

using MessagePool = Pool<MessageId, Message>;

}  // namespace mpr
