// The skeleton of a two-dimensional FFT on slabs: transform the rows that are at hand, transpose the matrix over all
// ranks, and transform again. The butterflies have the FFT's pattern and cost, but no twiddle factors.
//
// Usage: fft [SIDE [TRANSFORMS]]    SIDE is a power of two, and a multiple of the number of ranks.

#include <mpi.h>
#include <mpireplay/regions.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <vector>

using Slab = std::vector<std::complex<double>>;

static void transform_rows(Slab& slab, int side) {
  mpireplay_enter("butterflies");
  const double scale = std::sqrt(0.5);
  for (auto row = slab.begin(); row != slab.end(); row += side) {
    for (int span = 1; span < side; span *= 2) {
      for (int group = 0; group < side; group += 2 * span) {
        for (int i = group; i < group + span; ++i) {
          const std::complex<double> sum = row[i] + row[i + span];
          row[i + span] = (row[i] - row[i + span]) * scale;
          row[i] = sum * scale;
        }
      }
    }
  }
  mpireplay_leave("butterflies");
}

// A slab is a row of square blocks, one for each rank.
static void transpose(Slab& slab, Slab& blocks, int side, int rows) {
  mpireplay_enter("transpose");
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < side; ++j) blocks[j * rows + i] = slab[i * side + j];
  }
  MPI_Alltoall(blocks.data(), 2 * rows * rows, MPI_DOUBLE, slab.data(), 2 * rows * rows, MPI_DOUBLE, MPI_COMM_WORLD);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < side; ++j) blocks[i * side + j] = slab[(j / rows * rows + i) * rows + j % rows];
  }
  slab.swap(blocks);
  mpireplay_leave("transpose");
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const double start = MPI_Wtime();
  const int side = argc > 1 ? std::atoi(argv[1]) : 256;
  const int transforms = argc > 2 ? std::atoi(argv[2]) : 10;
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (side < size || side % size != 0 || (side & (side - 1)) != 0) {
    std::fprintf(stderr, "fft: the side must be a power of two, and a multiple of %d\n", size);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }

  const int rows = side / size;
  Slab slab(rows * side, 1.0);
  Slab blocks(slab.size());
  for (int transform = 0; transform < transforms; ++transform) {
    transform_rows(slab, side);
    transpose(slab, blocks, side, rows);
    transform_rows(slab, side);
  }

  // Each step keeps the energy, which starts at the number of cells.
  double own_energy = 0;
  for (const std::complex<double>& cell : slab) own_energy += std::norm(cell);
  double energy = 0;
  MPI_Reduce(&own_energy, &energy, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::printf("Energy %.0f after %.6f s\n", energy, MPI_Wtime() - start);
  MPI_Finalize();
}
