/* Names the parts of an MPI program, for `mpireplay record` and the tables of `mpireplay report`.
 *
 * There is nothing to link: both functions are calls of MPI_Pcontrol, which does nothing in a run that is not being
 * recorded. Call them between MPI_Init and MPI_Finalize, on the thread that called MPI_Init. For C99 and C++. */
#ifndef MPIREPLAY_REGIONS_H
#define MPIREPLAY_REGIONS_H

#include <mpi.h>

/* The level of MPI_Pcontrol that promises a name after it. */
#define MPIREPLAY_REGION_LEVEL 0x6d7072

/* SimGrid's MPI aborts in MPI_Pcontrol. */
#ifdef SMPI_H
#define MPIREPLAY_REGION_CONTROL(level, name) (void)(name)
#else
#define MPIREPLAY_REGION_CONTROL(level, name) MPI_Pcontrol(level, name)
#endif

static inline void mpireplay_enter(const char* name) { MPIREPLAY_REGION_CONTROL(MPIREPLAY_REGION_LEVEL, name); }
static inline void mpireplay_leave(const char* name) { MPIREPLAY_REGION_CONTROL(-MPIREPLAY_REGION_LEVEL, name); }

#endif
