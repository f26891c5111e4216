// Sizes are written in bytes, since members may use different datatypes. MPI ignores some arguments off the root or
// with MPI_IN_PLACE, and they may then hold anything: they are never looked at.

#include <array>

#include "recorder/wrappers/wrap.h"

namespace mpr::recorder {
namespace {

/// A reduction's algorithm may depend on its number of elements, so they keep their size where the format has it.
struct Elements {
  explicit Elements(MPI_Datatype type) : per_element(bytes_in(1, type)) {
    constexpr std::array<std::pair<int, int>, 4> type_by_size = {{{2, 3}, {4, 1}, {8, 0}, {16, 14}}};
    for (const auto& [size, id] : type_by_size) {
      if (per_element != size) continue;
      per_element = 1;
      type_id = id;
    }
  }

  std::int64_t per_element;  ///< Of the trace's type, for each of the program's.
  int type_id = Line::byte_type;
};

Line& add_each_member(Line& line, const Communicator& comm, const auto& size_of) {
  for (int member = 0; member < comm.size; ++member) line.number(size_of(member));
  return line;
}

Line in_bytes(Line& line, const Communicator& comm) {
  return std::move(line.number(Line::byte_type).number(Line::byte_type).communicator(comm.name));
}

Line barrier(const Communicator& comm) { return Line("barrier").communicator(comm.name); }

Line bcast(const Communicator& comm, Unused, MPI_Count count, MPI_Datatype type, int root) {
  return Line("bcast").number(bytes_in(count, type)).number(root).number(Line::byte_type).communicator(comm.name);
}

Line reduce(const Communicator& comm, Unused, Unused, MPI_Count count, MPI_Datatype type, MPI_Op, int root) {
  const Elements elements(type);
  Line line("reduce");
  return line.number(count * elements.per_element)
      .number(0)
      .number(root)
      .number(elements.type_id)
      .communicator(comm.name);
}

auto rootless_reduction(std::string_view keyword) {
  return [keyword](const Communicator& comm, Unused, Unused, MPI_Count count, MPI_Datatype type, MPI_Op) -> Line {
    const Elements elements(type);
    return Line(keyword)
        .number(count * elements.per_element)
        .number(0)
        .number(elements.type_id)
        .communicator(comm.name);
  };
}

Line reduce_scatter_of(const Communicator& comm, MPI_Datatype type, const auto& count_of) {
  const Elements elements(type);
  Line line("reducescatter");
  add_each_member(line, comm, [&](int member) { return count_of(member) * elements.per_element; });
  return line.number(0).number(elements.type_id).communicator(comm.name);
}

Line reduce_scatter(const Communicator& comm, Unused, Unused, const auto* counts, MPI_Datatype type, MPI_Op) {
  return reduce_scatter_of(comm, type, [counts](int member) { return counts[member]; });
}

Line reduce_scatter_block(const Communicator& comm, Unused, Unused, MPI_Count count, MPI_Datatype type, MPI_Op) {
  return reduce_scatter_of(comm, type, [count](int /*member*/) { return count; });
}

Line gather(const Communicator& comm, Unused, MPI_Count send_count, MPI_Datatype send_type, Unused,
            MPI_Count receive_count, MPI_Datatype receive_type, int root) {
  const std::int64_t bytes =
      comm.rank == root ? bytes_in(receive_count, receive_type) : bytes_in(send_count, send_type);
  return in_bytes(Line("gather").number(bytes).number(bytes).number(root), comm);
}

Line scatter(const Communicator& comm, Unused, MPI_Count send_count, MPI_Datatype send_type, Unused,
             MPI_Count receive_count, MPI_Datatype receive_type, int root) {
  const std::int64_t bytes =
      comm.rank == root ? bytes_in(send_count, send_type) : bytes_in(receive_count, receive_type);
  return in_bytes(Line("scatter").number(bytes).number(bytes).number(root), comm);
}

Line gatherv(const Communicator& comm, Unused, MPI_Count send_count, MPI_Datatype send_type, Unused,
             const auto* receive_counts, Unused, MPI_Datatype receive_type, int root) {
  const auto from = [&](int member) { return comm.rank == root ? bytes_in(receive_counts[member], receive_type) : 0; };
  Line line("gatherv");
  line.number(comm.rank == root ? from(root) : bytes_in(send_count, send_type));
  return in_bytes(add_each_member(line, comm, from).number(root), comm);
}

Line scatterv(const Communicator& comm, Unused, const auto* send_counts, Unused, MPI_Datatype send_type, Unused,
              MPI_Count receive_count, MPI_Datatype receive_type, int root) {
  const auto to = [&](int member) { return comm.rank == root ? bytes_in(send_counts[member], send_type) : 0; };
  Line line("scatterv");
  add_each_member(line, comm, to).number(comm.rank == root ? to(root) : bytes_in(receive_count, receive_type));
  return in_bytes(line.number(root), comm);
}

/// For allgather and alltoall, where all that is sent and received has one size.
auto uniform_exchange(std::string_view keyword) {
  return [keyword](const Communicator& comm, Unused, MPI_Count, MPI_Datatype, Unused, MPI_Count receive_count,
                   MPI_Datatype receive_type) {
    const std::int64_t bytes = bytes_in(receive_count, receive_type);
    return in_bytes(Line(keyword).number(bytes).number(bytes), comm);
  };
}

Line allgatherv(const Communicator& comm, Unused, MPI_Count, MPI_Datatype, Unused, const auto* receive_counts, Unused,
                MPI_Datatype receive_type) {
  const auto from = [&](int member) { return bytes_in(receive_counts[member], receive_type); };
  return in_bytes(add_each_member(Line("allgatherv").number(from(comm.rank)), comm, from), comm);
}

Line alltoallv_of(const Communicator& comm, const void* sent, const auto& to, const auto& from) {
  Line line("alltoallv");
  const auto add_side = [&](const auto& size_of) {
    std::int64_t total = 0;
    for (int member = 0; member < comm.size; ++member) total += size_of(member);
    add_each_member(line.number(total), comm, size_of);
  };
  add_side([&](int member) { return sent == MPI_IN_PLACE ? from(member) : to(member); });
  add_side(from);
  return in_bytes(line, comm);
}

Line alltoallv(const Communicator& comm, const void* sent, const auto* send_counts, Unused, MPI_Datatype send_type,
               Unused, const auto* receive_counts, Unused, MPI_Datatype receive_type) {
  const auto to = [&](int member) { return bytes_in(send_counts[member], send_type); };
  const auto from = [&](int member) { return bytes_in(receive_counts[member], receive_type); };
  return alltoallv_of(comm, sent, to, from);
}

Line alltoallw(const Communicator& comm, const void* sent, const auto* send_counts, Unused,
               const MPI_Datatype* send_types, Unused, const auto* receive_counts, Unused,
               const MPI_Datatype* receive_types) {
  const auto to = [&](int member) { return bytes_in(send_counts[member], send_types[member]); };
  const auto from = [&](int member) { return bytes_in(receive_counts[member], receive_types[member]); };
  return alltoallv_of(comm, sent, to, from);
}

}  // namespace

MPR_WRAP(Barrier, 1, call.perform(MPR_DESCRIBE(barrier, 0)))
MPR_WRAP(Ibarrier, 2, call.start(MPR_DESCRIBE(barrier, 0), a1))
MPR_COLLECTIVE(Bcast, Ibcast, 4, bcast)
MPR_COLLECTIVE(Reduce, Ireduce, 6, reduce)
MPR_COLLECTIVE(Allreduce, Iallreduce, 5, rootless_reduction("allreduce"))
MPR_COLLECTIVE(Scan, Iscan, 5, rootless_reduction("scan"))
MPR_COLLECTIVE(Exscan, Iexscan, 5, rootless_reduction("exscan"))
MPR_COLLECTIVE(Reduce_scatter, Ireduce_scatter, 5, reduce_scatter)
MPR_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, 5, reduce_scatter_block)
MPR_COLLECTIVE(Gather, Igather, 7, gather)
MPR_COLLECTIVE(Scatter, Iscatter, 7, scatter)
MPR_COLLECTIVE(Gatherv, Igatherv, 8, gatherv)
MPR_COLLECTIVE(Scatterv, Iscatterv, 8, scatterv)
MPR_COLLECTIVE(Allgather, Iallgather, 6, uniform_exchange("allgather"))
MPR_COLLECTIVE(Alltoall, Ialltoall, 6, uniform_exchange("alltoall"))
MPR_COLLECTIVE(Allgatherv, Iallgatherv, 7, allgatherv)
MPR_COLLECTIVE(Alltoallv, Ialltoallv, 8, alltoallv)
MPR_COLLECTIVE(Alltoallw, Ialltoallw, 8, alltoallw)

}  // namespace mpr::recorder
