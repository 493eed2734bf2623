#include "shade.h"

#include <cilk/cilk.h>
#include <stdio.h>

enum { N = 64 };

static void run(const int *a, int *highs, long *out, int *none) {
  long sum = 0;
#pragma offload target(gfx) in(a : length(N + 4)) inout(highs, out : length(N))
  cilk_for (int i = 0; i < N; i++) {
    int low;
    split(a[i], &low, &highs[i]);
    split(a[i], none, none);
    struct Range window = {a + i, a + i + 4};
    struct Triple before = {i, low, shade(i)};
    struct Triple after = turn(before);
    const int *best = larger(a + i, a + i + 1);
    record(i, total(window));
    out[i] = after.a + 3 * after.b + 5 * after.c + before.a + *best +
             (best - a) + weights[a[i] & 3];
    sum += (long)length(3 * i, 4 * i);
  }
  for (int i = 0; i < N; i++)
    printf("%d %ld %d\n", highs[i], out[i], recorded(i));
  printf("sum %ld\n", sum);
}

int main(void) {
  int a[N + 4], highs[N];
  long out[N];
  for (int i = 0; i < N + 4; i++)
    a[i] = i * 37 % 101;
  run(a, highs, out, 0);
  set_gain(7);
  weights[0] = -5;
  run(a, highs, out, 0);
}
