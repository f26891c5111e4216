// Measures the path between the first and the last rank for `mpireplay calibrate`, which reads what rank 0 prints.
//
// Usage: mpireplay-probe ROUNDS MAX_BYTES

#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr const char* marker = "mpireplay-probe-1";
constexpr int data_tag = 0;
constexpr int control_tag = 1;

/// One end of the path. Both ends make the same calls; the near one starts each exchange and gets the results.
class Path {
 public:
  Path(bool is_near, int peer, int max_bytes) : is_near_(is_near), peer_(peer), buffer_(max_bytes) {}

  bool stays_in_one_node() const {
    std::array<char, MPI_MAX_PROCESSOR_NAME> own{};
    int length = 0;
    MPI_Get_processor_name(own.data(), &length);
    auto other = own;
    MPI_Sendrecv_replace(other.data(), other.size(), MPI_CHAR, peer_, control_tag, peer_, control_tag, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    return own == other;
  }

  /// Whether a send completes although its receive is not posted. The control messages keep both libraries at work.
  bool is_detached(int bytes) {
    constexpr int chances = 20;
    MPI_Request request = MPI_REQUEST_NULL;
    if (is_near_) MPI_Isend(buffer_.data(), bytes, MPI_BYTE, peer_, data_tag, MPI_COMM_WORLD, &request);
    int is_complete = 0;
    for (int chance = 0; chance < chances && is_complete == 0; ++chance) {
      if (is_near_) MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
      is_complete = either(is_complete != 0) ? 1 : 0;
    }
    if (!is_near_) receive(bytes);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return is_complete != 0;
  }

  /// Whether a detached message has left by the time its send completes: then it is received while the sender sleeps.
  bool is_eager(int bytes) {
    constexpr std::chrono::duration<double> nap(0.02);
    constexpr int chances = 3;
    for (int chance = 0; chance < chances; ++chance) {
      if (is_near_) send(bytes);
      either(false);
      if (is_near_) std::this_thread::sleep_for(nap);
      if (either(!is_near_ && time_of([&] { receive(bytes); }) < nap.count() / 2)) return true;
    }
    return false;
  }

  /// Half a round trip. Each end sends what it has just received, so that data comes from the cache it was written to.
  double one_way(int bytes) {
    const int trips = trips_for(bytes);
    round_trip(bytes, [&] { send(bytes); });
    const auto run = [&] {
      for (int trip = 0; trip < trips; ++trip) round_trip(bytes, [&] { send(bytes); });
    };
    return time_of(run) / (2 * trips);
  }

  double send_overhead(int bytes) {
    double time = 0;
    round_trip(bytes, [&] { time = time_of([&] { send(bytes); }); });
    return time;
  }

  double isend_overhead(int bytes) {
    double time = 0;
    round_trip(bytes, [&] {
      MPI_Request request = MPI_REQUEST_NULL;
      time = time_of([&] { MPI_Isend(buffer_.data(), bytes, MPI_BYTE, peer_, data_tag, MPI_COMM_WORLD, &request); });
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    });
    return time;
  }

  /// The time to receive a message that has had ample time to arrive.
  double receive_overhead(int bytes, double one_way_time) {
    if (!is_near_) {
      round_trip(bytes, [&] { send(bytes); });
      return 0;
    }
    send(bytes);
    const double arrived = MPI_Wtime() + 4 * one_way_time;
    while (MPI_Wtime() < arrived) {
    }
    return time_of([&] { receive(bytes); });
  }

 private:
  static int trips_for(int bytes) { return std::clamp((1 << 20) / (bytes + 1), 2, 16); }

  /// Less the time that reading the clock takes.
  static double time_of(const auto& work) {
    const double before = MPI_Wtime();
    const double start = MPI_Wtime();
    work();
    return std::max(0.0, MPI_Wtime() - start - (start - before));
  }

  void send(int bytes) { MPI_Send(buffer_.data(), bytes, MPI_BYTE, peer_, data_tag, MPI_COMM_WORLD); }
  void receive(int bytes) {
    MPI_Recv(buffer_.data(), bytes, MPI_BYTE, peer_, data_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  void round_trip(int bytes, const auto& send_somehow) {
    if (is_near_) send_somehow();
    receive(bytes);
    if (!is_near_) send_somehow();
  }

  /// Whether either end says yes.
  bool either(bool says_yes) const {
    int answer = says_yes ? 1 : 0;
    MPI_Sendrecv_replace(&answer, 1, MPI_INT, peer_, control_tag, peer_, control_tag, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    return says_yes || answer != 0;
  }

  bool is_near_;
  int peer_;
  std::vector<char> buffer_;
};

/// The least size below `limit` for which `holds` is false, or else `limit`.
int threshold_of(int limit, const auto& holds) {
  if (limit == 0 || holds(limit - 1)) return limit;
  int low = 0;
  int high = limit - 1;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Two sizes for each doubling, and those on both sides of each threshold.
std::set<int> sizes_to_measure(int max_bytes, int eager_below, int detached_below) {
  std::set<int> sizes = {0, 8, max_bytes, eager_below - 1, eager_below, detached_below - 1, detached_below};
  for (int step = 8; std::exp2(step / 2.0) < max_bytes; ++step) sizes.insert(static_cast<int>(std::exp2(step / 2.0)));
  std::erase_if(sizes, [max_bytes](int size) { return size < 0 || size > max_bytes; });
  return sizes;
}

/// Each round goes through all the sizes, so that a disturbance spoils a few samples of many sizes, not all of one.
std::string measure(Path& path, int rounds, int max_bytes) {
  std::string report;
  const auto add = [&report](const std::string& line) { report += std::string(marker) + ' ' + line + '\n'; };
  const auto nanoseconds = [](double seconds) { return ' ' + std::to_string(seconds * 1e9); };

  add(path.stays_in_one_node() ? "nodes 1" : "nodes 2");
  path.one_way(max_bytes);  // Libraries set up their fast paths only after some traffic.
  for (int warm_up = 0; warm_up < 4; ++warm_up) path.one_way(0);
  const int detached_below = threshold_of(max_bytes + 1, [&](int bytes) { return path.is_detached(bytes); });
  const int eager_below = threshold_of(detached_below, [&](int bytes) { return path.is_eager(bytes); });
  add("thresholds " + std::to_string(eager_below) + ' ' + std::to_string(detached_below));

  for (int round = 0; round < rounds; ++round) {
    for (const int bytes : sizes_to_measure(max_bytes, eager_below, detached_below)) {
      const double one_way = path.one_way(bytes);
      const double send = bytes < detached_below ? path.send_overhead(bytes) : 0;
      const double isend = path.isend_overhead(bytes);
      const double receive = bytes < detached_below ? path.receive_overhead(bytes, one_way) : 0;
      add("sample " + std::to_string(bytes) + nanoseconds(one_way) + nanoseconds(send) + nanoseconds(isend) +
          nanoseconds(receive));
    }
  }
  add("end");
  return report;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int rank_count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  const int rounds = argc == 3 ? std::atoi(argv[1]) : 0;
  const int max_bytes = argc == 3 ? std::atoi(argv[2]) : 0;
  const bool can_measure = rank_count > 1 && rounds > 0 && max_bytes > 0;
  if (!can_measure && rank == 0) std::fputs("usage: mpirun -np 2 mpireplay-probe ROUNDS MAX_BYTES\n", stderr);
  if (can_measure && (rank == 0 || rank == rank_count - 1)) {
    Path path(rank == 0, rank_count - 1 - rank, max_bytes);
    const std::string report = measure(path, rounds, max_bytes);
    if (rank == 0) std::fputs(report.c_str(), stdout);
  }
  MPI_Finalize();
  return can_measure ? 0 : 2;
}
