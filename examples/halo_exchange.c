// Smooths a grid that is split by rows among MPI ranks. Each strip stays on its
// rank's device, and only its edge rows move in each step.
//
//   OMPI_CC=gfxcc mpicc -O2 halo_exchange.c -o halo_exchange
//   mpirun -n 2 ./halo_exchange
#include <cilk/cilk.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Width = 256, Rows = 64, Steps = 20 }; // Rows are for each rank.

// Has a halo row above and below. Its first row is that far down the whole grid.
static float *new_strip(int first, int rows) {
  float *strip = malloc(sizeof(float[rows + 2][Width]));
  if (!strip) {
    perror("malloc");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  for (int at = 0; at < (rows + 2) * Width; at++)
    strip[at] = (first * Width + at) % 101;
  return strip;
}

__attribute__((target(gfx))) static float average(const float *cell) {
  return (cell[-1] + cell[1] + cell[-Width] + cell[Width]) / 4;
}

static void step(float *next, const float *now) {
#pragma offload target(gfx)
  cilk_for (int y = 1; y <= Rows; y++)
    cilk_for (int x = 1; x < Width - 1; x++)
      next[y * Width + x] = average(&now[y * Width + x]);
}

// Sends one row to a neighbour, and receives a halo from the opposite one.
static void shift(float *edge, int to, float *halo, int from) {
#pragma offload_transfer target(gfx) out(edge : length(Width) alloc_if(0) free_if(0))
  MPI_Sendrecv(edge, Width, MPI_FLOAT, to, 0, halo, Width, MPI_FLOAT, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma offload_transfer target(gfx) in(halo : length(Width) alloc_if(0) free_if(0))
}

// Returns the one of the two that has the result.
static float *simulate(float *now, float *next, int above, int below) {
  const int size = (Rows + 2) * Width;
#pragma offload_transfer target(gfx) in(now, next : length(size) free_if(0))
  for (int time = 0; time < Steps; time++) {
    step(next, now);
    shift(next + Width, above, next + (Rows + 1) * Width, below);
    shift(next + Rows * Width, below, next, above);
    float *old = now;
    now = next;
    next = old;
  }
#pragma offload_transfer target(gfx) out(now : length(size) alloc_if(0))       \
    nocopy(next : length(size) free_if(1))
  return now;
}

// Compares a strip with its part of the whole grid, computed serially.
static int is_correct(const float *strip, int first, int rows) {
  float *grids[] = {new_strip(0, rows), new_strip(0, rows)};
  for (int time = 0; time < Steps; time++)
    for (int at = Width; at < (rows + 1) * Width; at++)
      if (at % Width != 0 && at % Width != Width - 1)
        grids[1 - time % 2][at] = average(&grids[time % 2][at]);
  int same = memcmp(strip, grids[Steps % 2] + first * Width,
                    sizeof(float[Rows + 2][Width])) == 0;
  free(grids[0]);
  free(grids[1]);
  return same;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const int first = rank * Rows;
  float *strip = new_strip(first, Rows), *spare = new_strip(first, Rows);
  float *result = simulate(strip, spare, rank > 0 ? rank - 1 : MPI_PROC_NULL,
                           rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL);

  int correct = is_correct(result, first, ranks * Rows);
  MPI_Allreduce(MPI_IN_PLACE, &correct, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%d steps on %d ranks: %s\n", Steps, ranks,
           correct ? "correct" : "WRONG");
  free(strip);
  free(spare);
  MPI_Finalize();
  return correct ? 0 : 1;
}
