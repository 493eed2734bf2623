// OpenACC. The loop under 'kernels' is parallel once the launch has seen that
// its two arrays are apart.
//
//   gfxcc -O2 -qopenacc openacc.c -o openacc
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int n = 1000000;
  long *squares = malloc((n + 1) * sizeof *squares);
  long *gaps = malloc(n * sizeof *gaps);
  long widest = 0;
  if (!squares || !gaps)
    return 1;

#pragma acc data create(squares[0 : n + 1], gaps[0 : n])
  {
#pragma acc parallel loop
    for (long i = 0; i <= n; i++)
      squares[i] = i * i;

#pragma acc kernels
    for (int i = 0; i < n; i++)
      gaps[i] = squares[i + 1] - squares[i];

#pragma acc parallel loop reduction(max : widest)
    for (int i = 0; i < n; i++)
      widest = gaps[i] > widest ? gaps[i] : widest;
  }
  free(squares);
  free(gaps);

  int correct = widest == 2 * n - 1;
  printf("The widest gap between %d squares is %ld: %s\n", n + 1, widest,
         correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
