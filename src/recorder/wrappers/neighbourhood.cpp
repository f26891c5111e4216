// A neighbourhood collective is recorded as its messages: a batch of receives and sends, and one wait.

#include <vector>

#include "recorder/wrappers/wrap.h"

namespace mpr::recorder {
namespace {

/// Far above the tags that programs use, so that these messages match only each other.
constexpr int neighbourhood_tag = 2'100'000'000;

struct Neighbours {
  std::vector<int> sources;
  std::vector<int> destinations;
  bool is_cartesian = false;
};

Neighbours cartesian_neighbours(const Communicator& comm) {
  int dimensions = 0;
  PMPI_Cartdim_get(comm.handle, &dimensions);
  std::vector<int> ranks;
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    int below = 0;
    int above = 0;
    PMPI_Cart_shift(comm.handle, dimension, 1, &below, &above);
    ranks.insert(ranks.end(), {below, above});
  }
  return {.sources = ranks, .destinations = ranks, .is_cartesian = true};
}

Neighbours graph_neighbours(const Communicator& comm) {
  int count = 0;
  PMPI_Graph_neighbors_count(comm.handle, comm.rank, &count);
  std::vector<int> ranks(count);
  if (count > 0) PMPI_Graph_neighbors(comm.handle, comm.rank, count, ranks.data());
  return {.sources = ranks, .destinations = ranks};
}

Neighbours distributed_graph_neighbours(const Communicator& comm) {
  int in = 0;
  int out = 0;
  int is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(comm.handle, &in, &out, &is_weighted);
  Neighbours neighbours = {.sources = std::vector<int>(in), .destinations = std::vector<int>(out)};
  std::vector<int> weights(in + out + 1);
  PMPI_Dist_graph_neighbors(comm.handle, in, neighbours.sources.data(), weights.data(), out,
                            neighbours.destinations.data(), weights.data() + in);
  return neighbours;
}

Neighbours neighbours_in(const Communicator& comm) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(comm.handle, &topology);
  if (topology == MPI_CART) return cartesian_neighbours(comm);
  if (topology == MPI_GRAPH) return graph_neighbours(comm);
  if (topology == MPI_DIST_GRAPH) return distributed_graph_neighbours(comm);
  throw Unmodelled{"failed"};
}

/// `to` and `from` give the bytes for a place in the list of neighbours.
std::vector<Line> neighbour_messages(const Communicator& comm, const auto& to, const auto& from) {
  const Neighbours neighbours = neighbours_in(comm);
  std::vector<Line> lines;
  // In a ring of two, one rank is both neighbours, and a message sent downward is the one that comes from above.
  const auto add = [&](std::string_view keyword, int peer, std::size_t direction, std::int64_t bytes) {
    const int tag = neighbourhood_tag + (neighbours.is_cartesian ? static_cast<int>(direction) : 0);
    lines.emplace_back(keyword).number(peer).number(tag).number(bytes).number(Line::byte_type).communicator(comm.name);
  };
  for (std::size_t place = 0; place < neighbours.sources.size(); ++place) {
    if (neighbours.sources[place] != MPI_PROC_NULL) add("recv", neighbours.sources[place], place ^ 1U, from(place));
  }
  for (std::size_t place = 0; place < neighbours.destinations.size(); ++place) {
    if (neighbours.destinations[place] != MPI_PROC_NULL) add("send", neighbours.destinations[place], place, to(place));
  }
  return lines;
}

auto same_for_all(MPI_Count count, MPI_Datatype type) {
  return [=](std::size_t /*place*/) { return bytes_in(count, type); };
}

auto by_place(const auto* counts, MPI_Datatype type) {
  return [=](std::size_t place) { return bytes_in(counts[place], type); };
}

auto by_place(const auto* counts, const MPI_Datatype* types) {
  return [=](std::size_t place) { return bytes_in(counts[place], types[place]); };
}

std::vector<Line> neighbour_uniform(const Communicator& comm, Unused, MPI_Count send_count, MPI_Datatype send_type,
                                    Unused, MPI_Count receive_count, MPI_Datatype receive_type) {
  return neighbour_messages(comm, same_for_all(send_count, send_type), same_for_all(receive_count, receive_type));
}

std::vector<Line> neighbour_allgatherv(const Communicator& comm, Unused, MPI_Count send_count, MPI_Datatype send_type,
                                       Unused, const auto* receive_counts, Unused, MPI_Datatype receive_type) {
  return neighbour_messages(comm, same_for_all(send_count, send_type), by_place(receive_counts, receive_type));
}

/// Each side has one type or, for alltoallw, a list of them.
std::vector<Line> neighbour_alltoallv(const Communicator& comm, Unused, const auto* send_counts, Unused,
                                      auto send_types, Unused, const auto* receive_counts, Unused, auto receive_types) {
  return neighbour_messages(comm, by_place(send_counts, send_types), by_place(receive_counts, receive_types));
}

}  // namespace

MPR_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, 6, neighbour_uniform)
MPR_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, 6, neighbour_uniform)
MPR_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, 7, neighbour_allgatherv)
MPR_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, 8, neighbour_alltoallv)
MPR_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, 8, neighbour_alltoallv)

}  // namespace mpr::recorder
