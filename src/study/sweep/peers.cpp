#include "study/sweep/peers.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

#include "base/diagnostic.h"
#include "base/private_file.h"

namespace mpr {
namespace {

long launched_process_count() {
  // SLURM_NTASKS would not do: a batch script has it too, where nothing has been launched yet.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

Error cannot_share_out(std::string_view reason, std::string_view remedy) {
  return Error({.message = fmt::format("cannot share out the sweep over MPI: {}", reason),
                .remedy = fmt::format("{}; or add --no-mpi, for each process to make a sweep of its own", remedy)});
}

}  // namespace

std::unique_ptr<Peers> join_peers() {
  const long launched = launched_process_count();
  if (launched <= 1) return nullptr;
  const std::optional<std::string> path = private_file("sweep-mpi.so");
  if (!path) throw cannot_share_out("mpireplay was built without it", "install libopenmpi-dev and build again");

  // Open MPI's own plug-ins look for its symbols in the global scope.
  void* module = dlopen(path->c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "mpireplay_join_peers");
  if (entry == nullptr) throw cannot_share_out(dlerror(), "load the MPI that mpireplay was built with");
  std::unique_ptr<Peers> peers(reinterpret_cast<decltype(&mpireplay_join_peers)>(entry)());
  if (!peers) throw cannot_share_out("it lacks MPI_THREAD_SERIALIZED", "build with another MPI");
  if (peers->count() == 1) {
    peers->leave();
    throw cannot_share_out(fmt::format("{} processes were started, but MPI sees only one", launched),
                           "use the launcher of the MPI that mpireplay was built with, or srun --mpi=pmix");
  }
  return peers;
}

}  // namespace mpr
