// Heat spreads through a square plate whose edges stay cold. There is no data
// clause: the grids move to the device once and stay there for all time steps.
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void step(float *next, const float *now, int n) {
#pragma offload target(gfx)
  cilk_for (int y = 1; y < n - 1; y++)
    cilk_for (int x = 1; x < n - 1; x++) {
      int at = y * n + x;
      next[at] = (now[at - 1] + now[at + 1] + now[at - n] + now[at + n]) / 4;
    }
}

int main(void) {
  const int n = 129, steps = 200;
  float *plate = calloc(n * n, sizeof *plate);
  float *spare = calloc(n * n, sizeof *spare);
  if (!plate || !spare) {
    perror("calloc");
    return 1;
  }

  // A sine wave keeps its shape and shrinks by cos(angle) in each step.
  double angle = M_PI / (n - 1);
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++)
      plate[y * n + x] = sin(angle * y) * sin(angle * x);

  for (int time = 0; time < steps; time++) {
    step(spare, plate, n);
    float *old = plate;
    plate = spare;
    spare = old;
  }

  float centre = plate[n * n / 2];
  int correct = fabs(centre - pow(cos(angle), steps)) < 1e-4;
  printf("The centre cools from 1 to %.4f: %s\n", centre,
         correct ? "correct" : "WRONG");
  free(plate);
  free(spare);
  return correct ? 0 : 1;
}
