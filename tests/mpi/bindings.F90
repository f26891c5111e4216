! The same calls through each Fortran binding, on 2 ranks. Comments give the trace, as in every_call.c.
program bindings
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  implicit none
#if defined(USE_MPI_F08)
  type(MPI_Comm) :: reversed
  type(MPI_Request) :: requests(2)
  type(MPI_Datatype) :: vector
#else
#if !defined(USE_MPI)
  include 'mpif.h'
#endif
  integer :: reversed, requests(2), vector
#endif
  integer :: rank, which, error
  double precision :: sent(100), received(100)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  sent = rank + 1
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)  !> 01: comm_create c1 1 0
  call MPI_Type_vector(5, 1, 10, MPI_DOUBLE_PRECISION, vector, error)
  call MPI_Type_commit(vector, error)

  call MPI_Irecv(received, 5, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, requests(2), error)
  !> 0: irecv 0 3 40 6 comm=c1 req=0
  !> 1: irecv 1 3 40 6 comm=c1 req=0
  call MPI_Ssend(sent, 1, vector, rank, 3, reversed, error)
  !> 0: ssend 0 3 40 6 comm=c1
  !> 1: ssend 1 3 40 6 comm=c1
  requests(1) = MPI_REQUEST_NULL
  call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, error)  !> 01: wait req=0
  if (received(5) /= 2 - rank) error stop 'the message was spoilt'

  call MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, sent, 2, MPI_DOUBLE_PRECISION, reversed, requests(1), error)
  !> 01: iallgather 16 16 6 6 comm=c1 req=0
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)  !> 01: wait req=0
  call MPI_Pcontrol(5)   !> 01: enter "region 5"
  call MPI_Allreduce(sent, received, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)  !> 01: allreduce 3 0 0
  call MPI_Pcontrol(-5)  !> 01: leave "region 5"
  call MPI_Finalize(error)
end program
