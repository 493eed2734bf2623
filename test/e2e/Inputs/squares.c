// Offloads one loop as many times as its argument says, or once, each time
// with another size. Prints whether all results were right.
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int calls = argc > 1 ? atoi(argv[1]) : 1, wrong = 0;
  static int storage[4096] __attribute__((aligned(4096)));
  int *squares = storage;
  for (int call = 0; call < calls; call++) {
    int n = 1000 + call;
#pragma offload target(gfx) out(squares : length(n))
    cilk_for (int i = 0; i < n; i++)
      squares[i] = i * i + n;
    for (int i = 0; i < n; i++)
      wrong += squares[i] != i * i + n;
  }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
