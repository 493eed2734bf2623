// The optimiser knows how an array is aligned, and may use that to update a
// thread's copy of a section with vector instructions.
//
// RUN: %gfxcc -O2 -qopenmp-offload=gfx %s -o %t
// RUN: env CILK_NWORKERS=2 %t
// RUN: %if cpu %{ env CILK_NWORKERS=2 GFX_HOST_JIT_WORK=0 %t %}
#include "../Inputs/require.h"

enum { N = 60000 };
static int values[N];

int main(void) {
  _Alignas(64) int sums[16] = {0};
  for (int i = 0; i < N; i++)
    values[i] = i % 4;
#pragma omp target teams distribute parallel for reduction(+ : sums[1 : 11])
  for (int i = 0; i < N; i++) {
    int value = values[i];
    sums[4] += value, sums[5] += value, sums[6] += value, sums[7] += value;
    sums[8] += value, sums[9] += value, sums[10] += value, sums[11] += value;
    sums[1 + value % 3]++;
  }
  REQUIRE(sums[0] == 0 && sums[1] == N / 2 && sums[2] == N / 4);
  for (int k = 4; k < 16; k++)
    REQUIRE(sums[k] == (k < 12 ? N / 4 * 6 : 0));
}
