/* Rank 0 hands out the rows of a picture of the Mandelbrot set, each to whichever worker has just returned one.
 *
 * Usage: master_workers [WIDTH [ROWS [ITERATIONS]]]    on 2 ranks or more */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { work_tag, stop_tag, result_tag };

static int escape_time(double x, double y, int limit) {
  double real = 0, imaginary = 0;
  int count = 0;
  for (; count < limit && real * real + imaginary * imaginary < 4; ++count) {
    const double next = real * real - imaginary * imaginary + x;
    imaginary = 2 * real * imaginary + y;
    real = next;
  }
  return count;
}

static void work(int* pixels, int width, int rows, int limit) {
  for (;;) {
    int row;
    MPI_Status status;
    MPI_Recv(&row, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (status.MPI_TAG == stop_tag) return;
    for (int i = 0; i < width; ++i) pixels[i] = escape_time(3.0 * i / width - 2, 2.0 * row / rows - 1, limit);
    MPI_Send(pixels, width, MPI_INT, 0, result_tag, MPI_COMM_WORLD);
  }
}

static void hand_out(int row, int rows, int worker) {
  MPI_Send(&row, 1, MPI_INT, worker, row < rows ? work_tag : stop_tag, MPI_COMM_WORLD);
}

/* Returns the iterations of the whole picture. */
static long direct(int* pixels, int width, int rows, int workers) {
  int next_row = 0;
  long iterations = 0;
  for (int worker = 1; worker <= workers; ++worker) hand_out(next_row++, rows, worker);
  for (int done = 0; done < rows; ++done) {
    MPI_Status status;
    MPI_Recv(pixels, width, MPI_INT, MPI_ANY_SOURCE, result_tag, MPI_COMM_WORLD, &status);
    hand_out(next_row++, rows, status.MPI_SOURCE);
    for (int i = 0; i < width; ++i) iterations += pixels[i];
  }
  return iterations;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double start = MPI_Wtime();
  const int width = argc > 1 ? atoi(argv[1]) : 1024;
  const int rows = argc > 2 ? atoi(argv[2]) : 256;
  const int limit = argc > 3 ? atoi(argv[3]) : 100;
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size < 2) {
    fputs("master_workers: start it on 2 ranks or more\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }

  int* pixels = malloc(width * sizeof *pixels);
  if (rank == 0) {
    const long iterations = direct(pixels, width, rows, size - 1);
    printf("%ld iterations after %.6f s\n", iterations, MPI_Wtime() - start);
  } else {
    work(pixels, width, rows, limit);
  }
  free(pixels);
  MPI_Finalize();
  return 0;
}
