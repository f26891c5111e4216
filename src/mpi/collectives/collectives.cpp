#include <array>
#include <bit>

#include "mpi/collectives/call.h"
#include "mpi/collectives/collectives.h"

namespace mpr::coll {
namespace {

Schedule gather_linear(Call call) {
  if (!call.is_root()) co_yield isend(call.root, call.out.bytes());
  for (Rank other = 0; call.is_root() && other < call.size; ++other) {
    if (other != call.rank) co_yield irecv(other, call.in.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule scatter_linear(Call call) {
  if (!call.is_root()) co_yield irecv(call.root, call.in.bytes());
  for (Rank other = 0; call.is_root() && other < call.size; ++other) {
    if (other != call.rank) co_yield isend(other, call.out.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule one(Step step) { co_yield step; }

Schedule gather_blocking(Call call) {
  return call.is_root() ? gather_linear(call) : one(send(call.root, call.out.bytes()));
}
Schedule scatter_blocking(Call call) {
  return call.is_root() ? scatter_linear(call) : one(recv(call.root, call.in.bytes()));
}

Schedule barrier_linear(Call call) {
  co_yield gather_blocking(call.rooted_at(0).carrying({}));
  co_yield scatter_blocking(call.rooted_at(0).carrying({}));
}

Schedule bcast_binomial(Call call) {
  const Rank place = call.place();
  const Rank reach = place == 0 ? static_cast<Rank>(std::bit_ceil<unsigned>(call.size)) : place & -place;
  if (place != 0) co_yield recv(call.behind(reach), call.in.bytes());
  for (Rank hop = reach / 2; hop > 0; hop /= 2) {
    if (place + hop < call.size) co_yield send(call.ahead(hop), call.out.bytes());
  }
}

Schedule allreduce_linear(Call call) {
  co_yield gather_linear(call.rooted_at(0));
  co_yield bcast_binomial(call.rooted_at(0));
}

Schedule allgather_linear(Call call) {
  for (Rank other = 0; other < call.size; ++other) {
    if (other == call.rank) continue;
    co_yield isend(other, call.out.bytes_of(other));
    co_yield irecv(other, call.in.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule alltoallv_linear(Call call, bool skips_empty) {
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank && !(skips_empty && call.in.count_of(other) == 0))
      co_yield irecv(other, call.in.bytes_of(other));
  }
  for (Rank other = 0; other < call.size; ++other) {
    if (other != call.rank && !(skips_empty && call.out.count_of(other) == 0))
      co_yield isend(other, call.out.bytes_of(other));
  }
  co_yield wait_all();
}

Schedule scan_linear(Call call, bool blocking) {
  for (Rank other = 0; other < call.rank; ++other) co_yield irecv(other, call.in.bytes());
  for (Rank other = call.rank + 1; other < call.size; ++other) co_yield isend(other, call.out.bytes());
  if (!blocking) co_yield wait_all();
  for (Rank i = 1; blocking && i < call.size; ++i) co_yield wait();
}

Schedule alltoall_linear(Call call) {
  for (Rank i = 1; i < call.size; ++i) co_yield irecv(call.ahead(i), call.in.bytes());
  for (Rank i = 1; i < call.size; ++i) co_yield isend(call.behind(i), call.out.bytes());
  co_yield wait_all();
}

Schedule alltoall_ring(Call call) {
  for (Rank i = 1; i < call.size; ++i) {
    co_yield exchange(call.ahead(i), call.out.bytes_of(call.ahead(i)), call.behind(i),
                      call.in.bytes_of(call.behind(i)));
  }
}

Schedule alltoall_pair(Call call) {
  for (Rank i = 1; i < call.size; ++i) co_yield swap_with(call.rank ^ i, call.out.bytes(), call.in.bytes());
}

Schedule alltoall_bruck(Call call) {
  for (Rank hop = 1; hop < call.size; hop *= 2) {
    const Rank blocks = call.size / (2 * hop) * hop + std::max(0, call.size % (2 * hop) - hop);
    co_yield exchange(call.ahead(hop), blocks * call.out.bytes(), call.behind(hop), blocks * call.in.bytes());
  }
}

Schedule alltoall_default(Call call) {
  const Rank n = call.size;
  const Bytes z = call.out.bytes();
  bool bruck = false;
  bool pair = false;
  if (n == 2) {
    pair = z < 2 || (z >= 4 && z < 16) || (z >= 64 && z < 256) || (z >= 4096 && z < 32768) || z >= 1048576;
  } else if (n < 8) {
    pair = z >= 524288 && z < 1048576;
  } else if (n >= 16) {
    bruck = z < (n >= 4096 ? 2048 : (n >= 2048 || (n >= 64 && n < 512)) ? 1024 : 512) && (n >= 32 || z >= 4);
    pair = n >= 64 && n < 1024 && z >= (n >= 256 && n < 512 ? 32768 : 262144);
  }
  if (bruck) return alltoall_bruck(call);
  if (!pair) return alltoall_linear(call);
  return std::has_single_bit<unsigned>(n) ? alltoall_pair(call) : alltoall_ring(call);
}

Schedule reduce_scatter_doubling(Call call) {
  const Bytes total = call.in.bytes_in(0, call.size);
  for (Rank width = 1; width < call.size; width *= 2) {
    const Rank ours = call.rank & -width;
    const Rank theirs = ours ^ width;
    const Bytes sent = total - call.in.bytes_in(ours, std::min(ours + width, call.size));
    const Bytes received = total - call.in.bytes_in(theirs, std::min(theirs + width, call.size));
    if ((call.rank ^ width) < call.size) co_yield swap_with(call.rank ^ width, sent, received);
    for (Rank hop = width / 2; hop > 0 && theirs + width > call.size; hop /= 2) {
      const Rank other = call.rank ^ hop;
      const Rank border = call.size - width - ours + (call.rank & -(2 * hop));
      if (call.rank < border && border <= other) co_yield send(other, received);
      if (other < border && border <= call.rank) co_yield recv(other, received);
    }
  }
}

Schedule reduce_then_scatter(Call call, Algorithm reduce, Algorithm scatter) {
  call.root = 0;
  co_yield reduce(call.carrying({call.in.count_in(0, call.size), call.in.unit}));
  call.out = call.in;
  call.in = {call.in.count_of(call.rank), call.in.unit};
  co_yield scatter(call);
}

Call own_share(Call call) {
  call.out = call.in;
  call.in = {call.in.count_of(call.rank), call.in.unit};
  return call;
}

Schedule reduce_scatter_default(Call call) {
  if (std::equal(call.in.list + 1, call.in.list + call.size, call.in.list)) {
    return reduce_then_scatter(call, gather_linear, scatter_linear);
  }
  return call.in.count_in(0, call.size) > 524288 ? alltoall_ring(own_share(call)) : reduce_scatter_doubling(call);
}

Schedule bcast_2013(Call call) {
  const Rank place = call.place();
  if (place != 0) co_yield recv(call.at_place((place - 1) / 4), call.in.bytes());
  for (Rank child = 4 * place + 1; child < std::min(4 * place + 5, call.size); ++child) {
    co_yield isend(call.at_place(child), call.out.bytes());
  }
  co_yield wait_all();
}

Schedule barrier_2013(Call call) {
  if (call.rank != 0) co_yield send((call.rank - 1) / 4, 1);
  for (Rank child = 4 * call.rank + 1; child < std::min(4 * call.rank + 5, call.size); ++child)
    co_yield irecv(child, 1);
  co_yield wait_all();
  co_yield bcast_2013(call.rooted_at(0).carrying({1}));
}

Schedule allreduce_2013(Call call) {
  co_yield gather_blocking(call.rooted_at(0));
  co_yield compute();
  co_yield bcast_2013(call.rooted_at(0));
}

Schedule ibarrier(Call call) {
  if (call.rank != 0) {
    co_yield isend(0, 0);
    co_yield irecv(0, 0);
  }
  for (Rank other = 1; call.rank == 0 && other < call.size; ++other) {
    co_yield irecv(other, 0);
    co_yield isend(other, 0);
  }
  co_yield wait_all();
}

Schedule then_compute(Schedule schedule) {
  co_yield std::move(schedule);
  co_yield compute();
}

using enum CollectiveKind;

Schedule blocking(CollectiveKind kind, const Call& call) {
  switch (kind) {
    case barrier: return barrier_linear(call);
    case bcast: return bcast_binomial(call);
    case reduce:
    case gather:
    case gatherv: return gather_linear(call);
    case allreduce: return allreduce_linear(call);
    case scan:
    case exscan: return scan_linear(call, true);
    case scatter:
    case scatterv: return scatter_linear(call);
    case allgather:
    case allgatherv: return allgather_linear(call);
    case alltoall: return alltoall_default(call);
    case alltoallv: return alltoallv_linear(call, false);
    default: return reduce_scatter_default(call);
  }
}

Schedule nonblocking(CollectiveKind kind, const Call& call) {
  switch (kind) {
    case barrier: return ibarrier(call);
    case bcast: return scatter_linear(call);
    case allreduce: return allgather_linear(call);
    case scan:
    case exscan: return scan_linear(call, false);
    case alltoall: return alltoall_linear(call);
    case reducescatter: return allgather_linear(own_share(call));
    default: return blocking(kind, call);
  }
}

Schedule of_2013(CollectiveKind kind, const Call& call) {
  switch (kind) {
    case barrier: return barrier_2013(call);
    case bcast: return bcast_2013(call);
    case reduce: return then_compute(gather_blocking(call));
    case gather:
    case gatherv: return gather_blocking(call);
    case allreduce: return allreduce_2013(call);
    case scatter:
    case scatterv: return scatter_blocking(call);
    case alltoall:
      if (call.out.bytes() < 200 && call.size > 12) return alltoallv_linear(call, false);
      return call.out.bytes() < 3000 ? alltoall_linear(call) : alltoall_ring(call);
    case alltoallv: return alltoallv_linear(call, true);
    case reducescatter: return then_compute(reduce_then_scatter(call, gather_blocking, scatter_blocking));
    default: return blocking(kind, call);
  }
}

Blocks blocks_of(const Side& side) {
  return {side.count, side.type.size, side.counts.empty() ? nullptr : side.counts.data()};
}

}  // namespace
}  // namespace mpr::coll

namespace mpr {

struct Collectives::State {
  std::vector<Rank> sizes;
  bool of_2013 = false;
};

Collectives::Collectives(const CollectiveSettings& settings, const IdVector<CommId, Communicator>& communicators,
                         std::span<const HostId>)
    : state_(std::make_unique<State>()) {
  for (const Communicator& communicator : communicators) {
    state_->sizes.push_back(static_cast<Rank>(communicator.members.size()));
  }
  state_->of_2013 = settings.selector.value == "2013";
  if (!state_->of_2013 && settings.selector.value != "default") {
    throw Error({.where = settings.selector.where, .message = "unknown selector '" + settings.selector.value + "'"});
  }
}

Collectives::Collectives(Collectives&&) noexcept = default;
Collectives::~Collectives() = default;

Schedule Collectives::schedule(const Action& action) {
  const auto [kind, root, member] = action.collective;
  const coll::Call call{state_->sizes[index_of(action.comm)], member, root, coll::blocks_of(action.send),
                        coll::blocks_of(action.receive)};
  const bool blocks = action.kind != ActionKind::icollective;
  if (state_->of_2013 && blocks) return coll::of_2013(kind, call);
  Schedule messages = blocks ? coll::blocking(kind, call) : coll::nonblocking(kind, call);
  return action.amount == 0 ? std::move(messages) : coll::then_compute(std::move(messages));
}

std::int32_t tag_of(CollectiveKind kind) {
  constexpr std::array tags = {-778, -3334, -112, -4445, -888,  -888,  -445, -2223,
                               -223, -334,  -556, -667,  -1112, -1000, -889};
  return tags[static_cast<std::size_t>(kind)];
}

}  // namespace mpr
