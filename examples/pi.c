// A reduction: integrates 4 / (1 + x^2) from 0 to 1, which gives pi.
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  const long steps = 10000000;
  double sum = 0;

#pragma offload target(gfx)
#pragma simd reduction(+ : sum)
  cilk_for (long i = 0; i < steps; i++) {
    double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x);
  }

  double pi = sum / steps;
  int correct = fabs(pi - M_PI) < 1e-10;
  printf("pi is %.10f: %s\n", pi, correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
