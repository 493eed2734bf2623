// Recursion keeps a loop on the host.
// E2E: fallback
#include "check.h"

static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
  int numbers[20], sum = 0;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 20; i++)
    sum += numbers[i] = fibonacci(i);
  SHOW(numbers);
  SHOW(sum);
}
