#pragma once

#include "mpi/collectives/schedule.h"

// In a unity build, GCC takes a source file for a header, and objects to its own coroutine frames holding lambdas.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

/// The words that algorithms are written in.
namespace mpr::coll {

constexpr Step send(Rank to, Bytes bytes) { return {.kind = Step::Kind::send, .peer = to, .bytes = bytes}; }
constexpr Step recv(Rank from, Bytes bytes) { return {.kind = Step::Kind::recv, .peer = from, .bytes = bytes}; }

constexpr Step isend(Rank to, Bytes bytes, Lane lane = 0) {
  return {.kind = Step::Kind::isend, .lane = lane, .peer = to, .bytes = bytes};
}
constexpr Step irecv(Rank from, Bytes bytes, Lane lane = 0) {
  return {.kind = Step::Kind::irecv, .lane = lane, .peer = from, .bytes = bytes};
}

constexpr Step block_of(Rank member, Step post) {
  post.is_block = true;
  post.member = member;
  return post;
}

constexpr Step exchange(Rank to, Bytes sent, Rank from, Bytes expected) {
  return {.kind = Step::Kind::exchange, .peer = to, .source = from, .bytes = sent, .source_bytes = expected};
}
constexpr Step swap_with(Rank partner, Bytes sent, Bytes expected) {
  return exchange(partner, sent, partner, expected);
}

constexpr Step wait(Lane lane = 0) { return {.kind = Step::Kind::wait, .lane = lane}; }
constexpr Step wait_all(Lane lane = 0) { return {.kind = Step::Kind::wait_all, .lane = lane}; }
constexpr Step compute() { return {.kind = Step::Kind::compute}; }
constexpr Step turn_around() { return {.kind = Step::Kind::turn_around}; }

}  // namespace mpr::coll
