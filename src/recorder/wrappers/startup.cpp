#include "recorder/wrappers/wrap.h"

namespace mpr::recorder {
namespace {

template <class Init, class... Arguments>
int initialise(Init init, Arguments... arguments) {
  require_our_mpi();
  const int result = init(arguments...);
  if (result == MPI_SUCCESS) start_recording();
  return result;
}

}  // namespace

extern "C" int MPI_Init(int* argc, char*** argv) { return initialise(MPR_LIBRARY_FUNCTION(Init), argc, argv); }
MPR_ALSO_AS_PMPI(Init)

extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return initialise(MPR_LIBRARY_FUNCTION(Init_thread), argc, argv, required, provided);
}
MPR_ALSO_AS_PMPI(Init_thread)

}  // namespace mpr::recorder
