// The functions that make communicators. They take no time in the replay.

#include <boost/preprocessor/arithmetic/dec.hpp>

#include "recorder/wrappers/wrap.h"

namespace mpr::recorder {
namespace {

void construct(Call& call, const MPI_Comm* made) {
  if (call.forward() && *made != MPI_COMM_NULL) call.recording().communicators.add(*made);
}

void start_copy(Call& call, MPI_Comm original, const MPI_Comm* copy) {
  if (call.forward()) call.recording().communicators.expect_copy(original, *copy);
}

}  // namespace

/// The new communicator is the last argument.
#define MPR_CONSTRUCTOR(name, arity) MPR_WRAP(name, arity, construct(call, MPR_ARGUMENT(BOOST_PP_DEC(arity))))

MPR_CONSTRUCTOR(Comm_dup, 2)
MPR_CONSTRUCTOR(Comm_dup_with_info, 3)
MPR_CONSTRUCTOR(Comm_create, 3)
MPR_CONSTRUCTOR(Comm_create_group, 4)
MPR_CONSTRUCTOR(Comm_split, 4)
MPR_CONSTRUCTOR(Comm_split_type, 5)
MPR_CONSTRUCTOR(Cart_create, 6)
MPR_CONSTRUCTOR(Cart_sub, 3)
MPR_CONSTRUCTOR(Graph_create, 6)
MPR_CONSTRUCTOR(Dist_graph_create, 9)
MPR_CONSTRUCTOR(Dist_graph_create_adjacent, 10)
MPR_CONSTRUCTOR(Intercomm_merge, 3)
MPR_WRAP(Comm_idup, 3, start_copy(call, a0, a1))
#if MPI_VERSION >= 4
MPR_CONSTRUCTOR(Comm_create_from_group, 5)
MPR_WRAP(Comm_idup_with_info, 4, start_copy(call, a0, a2))
#endif
#undef MPR_CONSTRUCTOR

}  // namespace mpr::recorder
