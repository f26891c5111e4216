/* Usage: features NAME, on 4 ranks. Each feature is a pattern whose time would change if it were recorded wrongly.
 * It builds with SimGrid's smpicc too, so that the same program can run online. */
#include <mpi.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
enum { ranks = 4, small = 1000, large = 200000, steps = 10 };

static int rank, next, previous;
static char out[ranks * large], in[ranks * large], attached[2 * steps * ranks * large];
static MPI_Request requests[2 * ranks];
static MPI_Status statuses[2 * ranks];

static void receive(int bytes, int source) { MPI_Recv(in, bytes, MPI_BYTE, source, 0, WORLD, MPI_STATUS_IGNORE); }

/* Rank 0 sends to each of the others in turn, so the time shows whether a send waits for its message to arrive. */
static void fan_out(int (*send)(const void*, int, MPI_Datatype, int, int, MPI_Comm), int bytes) {
  if (rank > 0) receive(bytes, 0);
  for (int peer = 1; rank == 0 && peer < ranks; ++peer) send(out, bytes, MPI_BYTE, peer, 0, WORLD);
}

static int issend_and_wait(const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {
  MPI_Issend(data, count, type, peer, tag, comm, requests);
  return MPI_Wait(requests, statuses);
}

static int ibsend_and_wait(const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {
  MPI_Ibsend(data, count, type, peer, tag, comm, requests);
  return MPI_Wait(requests, statuses);
}

static void standard_sends(void) { fan_out(MPI_Send, small), fan_out(MPI_Send, large); }
static void synchronous_sends(void) { fan_out(MPI_Ssend, small), fan_out(issend_and_wait, small); }
static void buffered_sends(void) { fan_out(MPI_Bsend, large), fan_out(ibsend_and_wait, large); }

static void ready_sends(void) {
  MPI_Irecv(in, large, MPI_BYTE, previous, 0, WORLD, &requests[0]);
  MPI_Irecv(in + large, small, MPI_BYTE, previous, 1, WORLD, &requests[1]);
  MPI_Barrier(WORLD);
  MPI_Rsend(out, large, MPI_BYTE, next, 0, WORLD);
  MPI_Irsend(out, small, MPI_BYTE, next, 1, WORLD, &requests[2]);
  MPI_Waitall(3, requests, statuses);
}

static void exchanges(void) {
  MPI_Sendrecv(out, large, MPI_BYTE, next, rank, in, large, MPI_BYTE, previous, previous, WORLD, statuses);
  MPI_Sendrecv_replace(in, large / 2, MPI_BYTE, previous, 7, next, MPI_ANY_TAG, WORLD, statuses);
}

static void persistent_requests(void) {
  MPI_Recv_init(in, large, MPI_BYTE, previous, 0, WORLD, &requests[0]);
  MPI_Send_init(out, large, MPI_BYTE, next, 0, WORLD, &requests[1]);
  MPI_Startall(2, requests);
  MPI_Waitall(2, requests, statuses);
  for (int i = 0; i < 2; ++i) MPI_Start(&requests[i]);
  MPI_Waitall(2, requests, statuses);
  for (int i = 0; i < 2; ++i) MPI_Request_free(&requests[i]);
}

static void probes(void) {
  for (int polls = 0; polls < 2; ++polls) {
    int found = 0, bytes;
    MPI_Isend(out, large / (rank + 1), MPI_BYTE, next, 0, WORLD, requests);
    if (!polls) MPI_Probe(previous, MPI_ANY_TAG, WORLD, statuses);
    while (polls && !found) MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, statuses);
    MPI_Get_count(statuses, MPI_BYTE, &bytes);
    receive(bytes, statuses[0].MPI_SOURCE);
    MPI_Wait(requests, statuses);
  }
}

static void post_ring(int bytes, int tag, MPI_Request* pair) {
  MPI_Irecv(in + tag * large, bytes, MPI_BYTE, previous, tag, WORLD, &pair[0]);
  MPI_Isend(out, bytes, MPI_BYTE, next, tag, WORLD, &pair[1]);
}

/* Small exchanges go on while a large one is pending. */
static void waitall_on_some(void) {
  post_ring(large, 0, requests);
  for (int i = 0; i < 10; ++i) {
    post_ring(small, 1, requests + 2);
    MPI_Waitall(2, requests + 2, statuses);
  }
  MPI_Waitall(2, requests, statuses);
}

static void waitany_and_waitsome(void) {
  int count, indices[2];
  post_ring(large, 0, requests);
  for (int i = 0; i < 2; ++i) MPI_Waitany(2, requests, indices, statuses);
  post_ring(large, 0, requests);
  for (int done = 0; done < 2; done += count) MPI_Waitsome(2, requests, &count, indices, statuses);
}

static void polling(void) {
  int flag = 0, count, indices[2];
  post_ring(large, 0, requests);
  for (int done = 0; done < 2; done += flag) MPI_Test(&requests[done], &flag, statuses);
  post_ring(large, 0, requests);
  for (flag = 0; !flag;) MPI_Testall(2, requests, &flag, statuses);
  post_ring(large, 0, requests);
  for (int done = 0; done < 2; done += flag) MPI_Testany(2, requests, indices, &flag, statuses);
  post_ring(large, 0, requests);
  for (int done = 0; done < 2; done += count) MPI_Testsome(2, requests, &count, indices, statuses);
}

static void wildcards(void) {
  if (rank > 0) MPI_Send(out, large / rank, MPI_BYTE, 0, rank, WORLD);
  for (int i = 0; rank == 0 && i < ranks - 1; ++i) {
    MPI_Irecv(in + i * large, large, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[i]);
  }
  if (rank == 0) MPI_Waitall(ranks - 1, requests, statuses);
  MPI_Barrier(WORLD);
}

static void null_process(void) {
  const int up = next > rank ? next : MPI_PROC_NULL, down = previous < rank ? previous : MPI_PROC_NULL;
  MPI_Sendrecv(out, large, MPI_BYTE, up, 0, in, large, MPI_BYTE, down, 0, WORLD, statuses);
  MPI_Irecv(in, large, MPI_BYTE, up, 1, WORLD, &requests[0]);
  MPI_Isend(out, large, MPI_BYTE, down, 1, WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  receive(large, down);
  MPI_Send(out, large, MPI_BYTE, up, 0, WORLD);
}

static void datatypes(void) {
  MPI_Datatype types[2];
  MPI_Type_vector(large / 16, 1, 4, MPI_DOUBLE, &types[0]);
  MPI_Type_create_struct(2, (int[]){large / 8, 100}, (MPI_Aint[]){0, 2 * large}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE},
                         &types[1]);
  for (int i = 0; i < 2; ++i) {
    MPI_Type_commit(&types[i]);
    MPI_Sendrecv(out, 1, types[i], next, 0, in, 1, types[i], previous, 0, WORLD, statuses);
    MPI_Bcast(in, 1, types[i], 0, WORLD);
    MPI_Type_free(&types[i]);
  }
}

static void communicators(void) {
  static MPI_Comm made[4];
  static int are_made;
  if (!are_made++) {
    MPI_Group world, pair;
    MPI_Comm_split(WORLD, rank % 2, -rank, &made[0]);
    MPI_Comm_dup(made[0], &made[1]);
    MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 0, &made[2]);
    MPI_Cart_sub(made[2], (int[]){0, 1}, &made[2]);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 2, (int[]){3, 0}, &pair);
    MPI_Comm_create(WORLD, pair, &made[3]);
  }
  for (int i = 0; i < 4 && made[i] != MPI_COMM_NULL; ++i) {
    MPI_Allreduce(out, in, large / 4, MPI_INT, MPI_MAX, made[i]);
    MPI_Bcast(in, large, MPI_BYTE, 1, made[i]);
  }
}

/* MPI_Name(...), or MPI_Iname(...) with a wait. */
#define EITHER(blocking, non_blocking, ...) \
  (blocks ? MPI_##blocking(__VA_ARGS__) : (MPI_##non_blocking(__VA_ARGS__, requests), MPI_Wait(requests, statuses)))

static void all_collectives(int blocks, int in_place) {
  enum { n = large / 8, root = 1 };
  const int counts[] = {n / 4, n / 2, n, n / 3}, places[] = {0, n, 2 * n, 3 * n}, bytes[] = {0, 4 * n, 8 * n, 12 * n};
  const int equal[] = {n, n, n, n};
  const MPI_Datatype type = MPI_INT, types[] = {type, type, type, type};
  const void *sent = in_place ? MPI_IN_PLACE : out, *sent_to_root = rank == root ? sent : out;
  void* received_from_root = in_place && rank == root ? MPI_IN_PLACE : in;
  EITHER(Barrier, Ibarrier, WORLD);
  EITHER(Bcast, Ibcast, in, n, type, root, WORLD);
  EITHER(Reduce, Ireduce, sent_to_root, in, n, type, MPI_MAX, root, WORLD);
  EITHER(Allreduce, Iallreduce, sent, in, n, type, MPI_MAX, WORLD);
  EITHER(Scan, Iscan, sent, in, n, type, MPI_MAX, WORLD);
  EITHER(Exscan, Iexscan, sent, in, n, type, MPI_MAX, WORLD);
  EITHER(Reduce_scatter, Ireduce_scatter, sent, in, counts, type, MPI_MAX, WORLD);
  EITHER(Reduce_scatter_block, Ireduce_scatter_block, sent, in, n, type, MPI_MAX, WORLD);
  EITHER(Gather, Igather, sent_to_root, n, type, in, n, type, root, WORLD);
  EITHER(Gatherv, Igatherv, sent_to_root, counts[rank], type, in, counts, places, type, root, WORLD);
  EITHER(Scatter, Iscatter, out, n, type, received_from_root, n, type, root, WORLD);
  EITHER(Scatterv, Iscatterv, out, counts, places, type, received_from_root, counts[rank], type, root, WORLD);
  EITHER(Allgather, Iallgather, sent, n, type, in, n, type, WORLD);
  EITHER(Allgatherv, Iallgatherv, sent, counts[rank], type, in, counts, places, type, WORLD);
  EITHER(Alltoall, Ialltoall, sent, n, type, in, n, type, WORLD);
  EITHER(Alltoallv, Ialltoallv, sent, equal, places, type, in, equal, places, type, WORLD);
  EITHER(Alltoallw, Ialltoallw, sent, equal, bytes, types, in, equal, bytes, types, WORLD);
}

static void collectives(void) { all_collectives(1, 0); }
static void collectives_in_place(void) { all_collectives(1, 1); }
static void non_blocking_collectives(void) { all_collectives(0, 0); }

static void overlapped_collective(void) {
  MPI_Iallreduce(out, in + 2 * large, large / 4, MPI_INT, MPI_MAX, WORLD, &requests[4]);
  waitall_on_some();
  MPI_Wait(&requests[4], statuses);
}

#define FEATURE(name) {#name, name}
static const struct {
  const char* name;
  void (*step)(void);
} features[] = {FEATURE(standard_sends),
                FEATURE(synchronous_sends),
                FEATURE(buffered_sends),
                FEATURE(ready_sends),
                FEATURE(exchanges),
                FEATURE(persistent_requests),
                FEATURE(probes),
                FEATURE(waitall_on_some),
                FEATURE(waitany_and_waitsome),
                FEATURE(polling),
                FEATURE(wildcards),
                FEATURE(null_process),
                FEATURE(datatypes),
                FEATURE(communicators),
                FEATURE(collectives),
                FEATURE(collectives_in_place),
                FEATURE(non_blocking_collectives),
                FEATURE(overlapped_collective)};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % ranks;
  previous = (rank + ranks - 1) % ranks;
  MPI_Buffer_attach(attached, sizeof attached);
  for (size_t i = 0; i < sizeof features / sizeof *features; ++i) {
    for (int step = 0; step < steps && strcmp(features[i].name, argv[1]) == 0; ++step) features[i].step();
  }
  MPI_Barrier(WORLD);
  MPI_Finalize();
  return 0;
}
