// Clauses, pinning, resident data, a reduction and a time loop, for tests that
// inject faults. Most loops work in place, so that one which ran twice or in
// part gives a wrong answer. All have a shape that the fake CUDA driver knows.
#include "require.h"
#include <cilk/cilk.h>
#include <sys/wait.h>

enum { N = 64 };
_Alignas(4096) static int a[N], b[N];

#define ADD(from, to, k)                                                       \
  cilk_for (int i = 0; i < N; i++)                                             \
    to[i] = from[i] + k

__attribute__((noinline)) void with_clauses(int *from, int *to, int k) {
#pragma offload target(gfx) inout(from, to : length(N))
  ADD(from, to, k);
}

__attribute__((noinline)) void pinned(int *from, int *to, int k) {
#pragma offload target(gfx) pin(from, to : length(N))
  ADD(from, to, k);
}

__attribute__((noinline)) int resident(int *from, int *to, int k) {
  int sum = 7;
#pragma offload_transfer target(gfx) in(from : length(N) free_if(0))
#pragma offload target(gfx) nocopy(from : length(N) alloc_if(0) free_if(0))
  ADD(from, to, k);
#pragma offload target(gfx) nocopy(from : length(N) alloc_if(0) free_if(0))
  cilk_for (int i = 0; i < N; i++) {
    int value = from[i];
    to[i] = value + k;
    sum += value;
  }
#pragma offload_transfer target(gfx) out(from : length(N) alloc_if(0))
  return sum;
}

__attribute__((noinline)) void in_time(int *from, int *to, int k, int steps) {
  for (int step = 0; step < steps; step++) {
#pragma offload target(gfx)
    ADD(from, to, k);
    int *next = from;
    from = to;
    to = next;
  }
}

static void expect(const int *array, int added) {
  for (int i = 0; i < N; i++)
    REQUIRE(array[i] == i + added);
}

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i;
  with_clauses(a, a, 1);
  expect(a, 1);
  pinned(a, a, 10);
  expect(a, 11);
  REQUIRE(resident(a, a, 100) == 7 + N * (N - 1) / 2 + N * 111);
  expect(a, 211);
  in_time(a, b, 1000, 3);
  expect(a, 2211);
  expect(b, 3211);
  REQUIRE(waitpid(-1, NULL, WNOHANG) == -1);
  puts("right");
}
