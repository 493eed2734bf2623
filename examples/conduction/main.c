// A host OpenMP program that knows nothing of GPUs. One flag moves it:
//
//   gfxcc -O2 -fopenmp -qoffload-all *.c -o conduction
//   ./conduction 2000
#include "conduction.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const int side = argc > 1 ? atoi(argv[1]) : 100;
  if (side < 3 || side > 18000) {
    fprintf(stderr, "usage: %s [SIDE], with a side from 3 to 18000\n", argv[0]);
    return 2;
  }
  Mesh mesh = make_mesh(side);
  const int source = mesh.nodes / 2;
  double *t = allocate(mesh.nodes, sizeof *t);
#pragma omp parallel for
  for (int i = 0; i < mesh.nodes; i++)
    t[i] = i == source ? 101 : 1;

  const int iterations = conduct(&mesh, t, 2);

  double heat = 0, highest = 0;
  int hottest = -1;
#pragma omp parallel for reduction(+ : heat)
  for (int i = 0; i < mesh.nodes; i++) {
    heat += t[i] - 1;
#pragma omp critical
    if (t[i] > highest) {
      highest = t[i];
      hottest = i;
    }
  }
  free(t);
  free_mesh(&mesh);

  const int correct = fabs(heat - 100) < 1e-4 && hottest == source && highest < 20;
  printf("After %d iterations, the source has cooled from 101 to %.4f: %s\n",
         iterations, highest, correct ? "correct" : "WRONG");
  return !correct;
}
