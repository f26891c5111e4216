/* Makes the calls of the trace file "rank<N>.ti" for real, and prints when each ends. Under smpirun this gives
 * SimGrid's times also for the algorithms that crash its replay. The contents of the buffers do not matter. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { most_ranks = 4200, buffer_bytes = 1 << 28 };

/* Without privatisation, all ranks share these. */
static char buffers[2][buffer_bytes];

static MPI_Datatype type_of(int id) { return id == 1 ? MPI_INT : id == 4 ? MPI_LONG : MPI_BYTE; }

/* `a` holds the line's numbers. All blocks start at displacement 0, as they do in a replay. */
static void call(const char* name, const int* a, int n, void* out, void* in) {
  static const int zeros[most_ranks];
  MPI_Comm all = MPI_COMM_WORLD;
  if (!strcmp(name, "barrier")) MPI_Barrier(all);
  if (!strcmp(name, "bcast")) MPI_Bcast(in, a[0], type_of(a[2]), a[1], all);
  if (!strcmp(name, "reduce")) MPI_Reduce(out, in, a[0], type_of(a[3]), MPI_BOR, a[2], all);
  if (!strcmp(name, "allreduce")) MPI_Allreduce(out, in, a[0], type_of(a[2]), MPI_BOR, all);
  if (!strcmp(name, "gather")) MPI_Gather(out, a[0], type_of(a[3]), in, a[1], type_of(a[4]), a[2], all);
  if (!strcmp(name, "scatter")) MPI_Scatter(out, a[0], type_of(a[3]), in, a[1], type_of(a[4]), a[2], all);
  if (!strcmp(name, "allgather")) MPI_Allgather(out, a[0], type_of(a[2]), in, a[1], type_of(a[3]), all);
  if (!strcmp(name, "alltoall")) MPI_Alltoall(out, a[0], type_of(a[2]), in, a[1], type_of(a[3]), all);
  if (!strcmp(name, "reducescatter")) MPI_Reduce_scatter(out, in, a, type_of(a[n + 1]), MPI_BOR, all);
  if (!strcmp(name, "allgatherv"))
    MPI_Allgatherv(out, a[0], type_of(a[n + 1]), in, a + 1, zeros, type_of(a[n + 2]), all);
  if (!strcmp(name, "alltoallv")) {
    MPI_Alltoallv(out, a + 1, zeros, type_of(a[2 * n + 2]), in, a + n + 2, zeros, type_of(a[2 * n + 3]), all);
  }
}

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int* numbers = calloc(2 * size + 8, sizeof(int));
  char name[32];
  snprintf(name, sizeof name, "rank%d.ti", rank);
  FILE* trace = fopen(name, "r");
  while (fscanf(trace, "%*d %31s", name) == 1) {
    double value = 0;
    for (int i = 0; getc(trace) == ' ' && fscanf(trace, "%lf", &value) == 1; ++i) numbers[i] = (int)value;
    if (!strcmp(name, "init")) continue;
    if (!strcmp(name, "sleep")) usleep((useconds_t)(value * 1e6 + 0.5));
    call(name, numbers, size, buffers[0], buffers[1]);
    printf("%d %.9f\n", rank, MPI_Wtime());
  }
  fclose(trace);
  MPI_Finalize();
  return 0;
}
