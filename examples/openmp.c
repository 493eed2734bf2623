// Plain OpenMP. The array stays on the device from one loop to the next.
//
//   gfxcc -O2 -qopenmp-offload=gfx openmp.c -o openmp
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int n = 1000000;
  int *values = malloc(n * sizeof *values);
  long sum = 0;
  if (!values)
    return 1;

#pragma omp target data map(alloc : values[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      values[i] = 2 * i + 1;

#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += values[i];
  }
  free(values);

  int correct = sum == (long)n * n;
  printf("The first %d odd numbers add up to %ld: %s\n", n, sum,
         correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
