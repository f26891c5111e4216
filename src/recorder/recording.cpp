#include "recorder/recording.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <system_error>

namespace mpr::recorder {
namespace {

constexpr int bad_usage_status = 2;
constexpr double default_host_speed = 1e9;

std::atomic<Recording*>& recording_slot() {
  static std::atomic<Recording*> slot = nullptr;
  return slot;
}

int finish_recording(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*state*/) {
  const std::unique_ptr<Recording> recording(recording_slot().exchange(nullptr));
  if (recording->thread == std::this_thread::get_id()) recording->trace.enter_mpi();
  // After a call that we did not follow, a handle of ours may be one that MPI has freed.
  if (recording->trace.unmodelled().counts().empty()) recording->requests.retract_unmatched_receives();
  recording->trace.finish();
  return MPI_SUCCESS;
}

/// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, newest first. Ours is the oldest, so the trace
/// also has the messages that libraries send from their own such callbacks.
void finish_at_finalize() {
  int key = MPI_KEYVAL_INVALID;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish_recording, &key, nullptr);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

bool was_spawned() {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  return parent != MPI_COMM_NULL;
}

}  // namespace

Recording* current_recording() { return recording_slot(); }

void start_recording() {
  const char* folder = std::getenv("MPIREPLAY_RECORD_FOLDER");
  if (folder == nullptr || current_recording() != nullptr || was_spawned()) return;
  const char* speed = std::getenv("MPIREPLAY_HOST_SPEED");
  int rank = 0;
  int rank_count = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  try {
    recording_slot() =
        new Recording(folder, rank, rank_count, speed != nullptr ? std::strtod(speed, nullptr) : default_host_speed);
  } catch (const std::system_error& error) {
    std::fprintf(stderr, "mpireplay: %s\n  each MPI job needs a folder of its own, which all its nodes can write to\n",
                 error.what());
    PMPI_Abort(MPI_COMM_WORLD, bad_usage_status);
  }
  finish_at_finalize();
  current_recording()->trace.leave_mpi();
}

void require_our_mpi() {
#ifdef OPEN_MPI
  constexpr bool is_built_for_open_mpi = true;
#else
  constexpr bool is_built_for_open_mpi = false;
#endif
  // The limit that mpi.h gives is our library's, and the program's may write more.
  std::array<char, 16384> version{};
  int length = 0;
  PMPI_Get_library_version(version.data(), &length);
  if (std::string_view(version.data()).starts_with("Open MPI") == is_built_for_open_mpi) return;
  std::fputs(
      "mpireplay: the program uses another MPI library than the recorder was built for\n"
      "  build the recorder with the program's mpicc, and name it with --library\n",
      stderr);
  std::_Exit(bad_usage_status);
}

}  // namespace mpr::recorder
