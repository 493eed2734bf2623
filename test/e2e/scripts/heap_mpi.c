// MPI sends and receives blocks that loops use in place.
// E2E: pocl
// RUN: env OMPI_CC=%gfxcc mpicc.openmpi -O2 -fopenmp %libomp -qoffload-all %s -o %t
// RUN: env GFX_ZERO_COPY=0 OMP_NUM_THREADS=2 %S/../Inputs/processes/two_ranks.sh %t 2>&1 | FileCheck %s
#include "../Inputs/require.h"
#include <mpi.h>

int main(int argc, char **argv) {
  const int n = 500000;
  int rank, *mine = malloc(n * sizeof *mine);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *theirs = malloc(n * sizeof *theirs);
  for (int round = 0; round < 3; round++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      mine[i] = i * round + rank;
    MPI_Sendrecv(mine, n, MPI_INT, 1 - rank, 0, theirs, n, MPI_INT, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int i = 0; i < n; i++)
      wrong += theirs[i] != i * round + 1 - rank;
    REQUIRE(wrong == 0);
  }
  MPI_Finalize();
  free(mine), free(theirs);
  // CHECK: heap_mpi.c:16: device={{.*}} up=0 down=0
  // CHECK-COUNT-2: done
  fprintf(stderr, "done\n");
}
