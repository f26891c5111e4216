// The functions that communicate or do input and output, and that the trace format has no action for. They are counted.
// Persistent collectives and partitioned messages are counted as they start.

#include "recorder/wrappers/wrap.h"

namespace mpr::recorder {

#define MPR_LEAVE_OUT(name, arity) MPR_WRAP(name, arity, call.leave_out())
#define MPR_LEAVE_OUT_COUNTED(name, arity) MPR_WRAP_COUNTED(name, arity, call.leave_out())

// One-sided communication
MPR_LEAVE_OUT_COUNTED(Put, 8)
MPR_LEAVE_OUT_COUNTED(Get, 8)
MPR_LEAVE_OUT_COUNTED(Accumulate, 9)
MPR_LEAVE_OUT_COUNTED(Get_accumulate, 12)
MPR_LEAVE_OUT_COUNTED(Rput, 9)
MPR_LEAVE_OUT_COUNTED(Rget, 9)
MPR_LEAVE_OUT_COUNTED(Raccumulate, 10)
MPR_LEAVE_OUT_COUNTED(Rget_accumulate, 13)
MPR_LEAVE_OUT(Fetch_and_op, 7)
MPR_LEAVE_OUT(Compare_and_swap, 7)
MPR_LEAVE_OUT_COUNTED(Win_create, 6)
MPR_LEAVE_OUT_COUNTED(Win_allocate, 6)
MPR_LEAVE_OUT_COUNTED(Win_allocate_shared, 6)
MPR_LEAVE_OUT(Win_create_dynamic, 3)
MPR_LEAVE_OUT(Win_free, 1)
MPR_LEAVE_OUT(Win_fence, 2)
MPR_LEAVE_OUT(Win_start, 3)
MPR_LEAVE_OUT(Win_complete, 1)
MPR_LEAVE_OUT(Win_post, 3)
MPR_LEAVE_OUT(Win_wait, 1)
MPR_LEAVE_OUT(Win_test, 2)
MPR_LEAVE_OUT(Win_lock, 4)
MPR_LEAVE_OUT(Win_unlock, 2)
MPR_LEAVE_OUT(Win_lock_all, 2)
MPR_LEAVE_OUT(Win_unlock_all, 1)
MPR_LEAVE_OUT(Win_flush, 2)
MPR_LEAVE_OUT(Win_flush_all, 1)
MPR_LEAVE_OUT(Win_flush_local, 2)
MPR_LEAVE_OUT(Win_flush_local_all, 1)
MPR_LEAVE_OUT(Win_sync, 1)

// MPI-IO
MPR_LEAVE_OUT(File_open, 5)
MPR_LEAVE_OUT(File_close, 1)
MPR_LEAVE_OUT(File_delete, 2)
MPR_LEAVE_OUT(File_set_size, 2)
MPR_LEAVE_OUT(File_preallocate, 2)
MPR_LEAVE_OUT(File_set_info, 2)
MPR_LEAVE_OUT(File_set_view, 6)
MPR_LEAVE_OUT(File_set_atomicity, 2)
MPR_LEAVE_OUT(File_sync, 1)
MPR_LEAVE_OUT(File_seek_shared, 3)

#define MPR_LEAVE_OUT_IO(verb)                          \
  MPR_LEAVE_OUT_COUNTED(File_##verb, 5)                 \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_all, 5)           \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_at, 6)            \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_at_all, 6)        \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_shared, 5)        \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_ordered, 5)       \
  MPR_LEAVE_OUT_COUNTED(File_i##verb, 5)                \
  MPR_LEAVE_OUT_COUNTED(File_i##verb##_all, 5)          \
  MPR_LEAVE_OUT_COUNTED(File_i##verb##_at, 6)           \
  MPR_LEAVE_OUT_COUNTED(File_i##verb##_at_all, 6)       \
  MPR_LEAVE_OUT_COUNTED(File_i##verb##_shared, 5)       \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_all_begin, 4)     \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_at_all_begin, 5)  \
  MPR_LEAVE_OUT_COUNTED(File_##verb##_ordered_begin, 4) \
  MPR_LEAVE_OUT(File_##verb##_all_end, 3)               \
  MPR_LEAVE_OUT(File_##verb##_at_all_end, 3)            \
  MPR_LEAVE_OUT(File_##verb##_ordered_end, 3)
MPR_LEAVE_OUT_IO(read)
MPR_LEAVE_OUT_IO(write)

// Intercommunicators and other jobs
MPR_LEAVE_OUT(Intercomm_create, 6)
MPR_LEAVE_OUT(Comm_spawn, 8)
MPR_LEAVE_OUT(Comm_spawn_multiple, 9)
MPR_LEAVE_OUT(Comm_accept, 5)
MPR_LEAVE_OUT(Comm_connect, 5)
MPR_LEAVE_OUT(Comm_join, 2)

// Requests of the program's own
MPR_LEAVE_OUT(Grequest_start, 5)

#if MPI_VERSION >= 4
MPR_LEAVE_OUT(Intercomm_create_from_groups, 8)
MPR_LEAVE_OUT_COUNTED(Isendrecv, 12)
MPR_LEAVE_OUT_COUNTED(Isendrecv_replace, 9)
#endif

#undef MPR_LEAVE_OUT_IO
#undef MPR_LEAVE_OUT_COUNTED
#undef MPR_LEAVE_OUT

}  // namespace mpr::recorder
