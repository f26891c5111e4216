/* Heat spreading over a square plate, cut into a grid of tiles with one for each rank. Each step swaps the tiles'
 * edges and relaxes them. Every tenth finds the largest change, along the rows of the grid and then down its columns.
 *
 * Usage: stencil [CELLS_PER_TILE_SIDE [STEPS]] */
#include <mpi.h>
#include <mpireplay/regions.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  MPI_Comm all, row, column;
  int north, south, west, east; /* MPI_PROC_NULL at the plate's rim */
} Grid;

static Grid make_grid(void) {
  int size, dimensions[2] = {0, 0};
  const int wraps[2] = {0, 0}, along_row[2] = {0, 1}, along_column[2] = {1, 0};
  Grid grid;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, 2, dimensions);
  MPI_Cart_create(MPI_COMM_WORLD, 2, dimensions, wraps, 0, &grid.all);
  MPI_Cart_sub(grid.all, along_row, &grid.row);
  MPI_Cart_sub(grid.all, along_column, &grid.column);
  MPI_Cart_shift(grid.all, 0, 1, &grid.north, &grid.south);
  MPI_Cart_shift(grid.all, 1, 1, &grid.west, &grid.east);
  return grid;
}

/* A tile is n by n cells, inside a border that holds its neighbours' edges. */
static void swap_edges(const Grid* grid, int n, double tile[][n + 2], MPI_Datatype column) {
  MPI_Request requests[8];
  MPI_Irecv(&tile[0][1], n, MPI_DOUBLE, grid->north, 0, grid->all, &requests[0]);
  MPI_Irecv(&tile[n + 1][1], n, MPI_DOUBLE, grid->south, 0, grid->all, &requests[1]);
  MPI_Irecv(&tile[1][0], 1, column, grid->west, 0, grid->all, &requests[2]);
  MPI_Irecv(&tile[1][n + 1], 1, column, grid->east, 0, grid->all, &requests[3]);
  MPI_Isend(&tile[1][1], n, MPI_DOUBLE, grid->north, 0, grid->all, &requests[4]);
  MPI_Isend(&tile[n][1], n, MPI_DOUBLE, grid->south, 0, grid->all, &requests[5]);
  MPI_Isend(&tile[1][1], 1, column, grid->west, 0, grid->all, &requests[6]);
  MPI_Isend(&tile[1][n], 1, column, grid->east, 0, grid->all, &requests[7]);
  MPI_Status statuses[8];
  MPI_Waitall(8, requests, statuses);
}

/* Returns the largest change of a cell. */
static double relax(int n, double old[][n + 2], double next[][n + 2]) {
  double largest = 0;
  for (int i = 1; i <= n; ++i) {
    for (int j = 1; j <= n; ++j) {
      next[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
      const double change = old[i][j] - next[i][j];
      if (change > largest) largest = change;
    }
  }
  return largest;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double start = MPI_Wtime();
  const int n = argc > 1 ? atoi(argv[1]) : 256;
  const int steps = argc > 2 ? atoi(argv[2]) : 50;
  const Grid grid = make_grid();
  MPI_Datatype column;
  MPI_Type_vector(n, 1, n + 2, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);

  double(*tiles)[n + 2][n + 2] = calloc(2, sizeof *tiles);
  for (int i = 1; i <= n; ++i) {
    for (int j = 1; j <= n; ++j) tiles[0][i][j] = 100;
  }

  double change = 0;
  for (int step = 0; step < steps; ++step) {
    mpireplay_enter("swap edges");
    swap_edges(&grid, n, tiles[step % 2], column);
    mpireplay_leave("swap edges");
    mpireplay_enter("relax");
    change = relax(n, tiles[step % 2], tiles[1 - step % 2]);
    mpireplay_leave("relax");
    if (step % 10 == 9) {
      mpireplay_enter("converge");
      MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, grid.row);
      MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, grid.column);
      mpireplay_leave("converge");
    }
  }

  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) printf("Largest change %.4f after %.6f s\n", change, MPI_Wtime() - start);
  free(tiles);
  MPI_Type_free(&column);
  MPI_Finalize();
  return 0;
}
