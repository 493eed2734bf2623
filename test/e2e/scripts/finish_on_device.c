// A reduction into a mapped variable that a kernel has written stays on the
// device, and a later kernel reads the total there.
// E2E: gpu
//
// RUN: %gfxcc -O2 -qopenmp-offload=gfx %s -o %t
// RUN: %t 2> %t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG < %t.log
// RUN: env GFX_RUN_AHEAD=0 %t 2> %t.log | FileCheck %s
// CHECK: 0 wrong
// LOG-COUNT-40: finish_on_device.c:[[#]]: device={{.*}} down=0
#include <math.h>
#include <stdio.h>

enum { N = 70001, BINS = 5, STEPS = 20 };
static int a[N];
static struct Totals {
  float sum, largest;
  unsigned product, bits;
  int least;
  short bins[BINS];
} got, want;
static float history[STEPS];

static void reset(struct Totals *t, int step) {
  t->sum = step;
  t->largest = step == 3 ? 1e6f : -1;
  t->product = 3;
  t->least = step == 4 ? -1000 : 1000;
}

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = i * 7 % 23 - 5;
  float *sum = &got.sum, *largest = &got.largest;
  unsigned *product = &got.product, *bits = &got.bits;
  int *least = &got.least, wrong = 0;
  short *bins = got.bins;

#pragma omp target data map(to : a) map(tofrom : got) map(from : history)
  for (int step = 0; step < STEPS; step++) {
#pragma omp target
    {
      reset(&got, step);
      got.bits += step;
      for (int b = 0; b < BINS; b++)
        got.bins[b] += b;
    }
#pragma omp target teams distribute parallel for reduction(+ : sum[0 : 1], bins[0 : BINS]) \
    reduction(max : largest[0 : 1]) reduction(* : product[0 : 1]) \
    reduction(^ : bits[0 : 1]) reduction(min : least[0 : 1])
    for (int i = 0; i < N - step; i++) {
      sum[0] += a[i];
      largest[0] = fmaxf(largest[0], a[i]);
      product[0] *= 2 * a[i] + 1;
      bits[0] ^= i * 2654435761u;
      least[0] = a[i] < least[0] ? a[i] : least[0];
      bins[i % BINS] += a[i] & 1;
    }
#pragma omp target
    history[step] = got.sum + got.largest + got.least + got.product % 64;
  }

  for (int step = 0; step < STEPS; step++) {
    reset(&want, step);
    want.bits += step;
    for (int b = 0; b < BINS; b++)
      want.bins[b] += b;
    for (int i = 0; i < N - step; i++) {
      want.sum += a[i];
      want.largest = fmaxf(want.largest, a[i]);
      want.product *= 2 * a[i] + 1;
      want.bits ^= i * 2654435761u;
      want.least = a[i] < want.least ? a[i] : want.least;
      want.bins[i % BINS] += a[i] & 1;
    }
    wrong += history[step] !=
             want.sum + want.largest + want.least + want.product % 64;
  }
  wrong += got.product != want.product || got.bits != want.bits;
  for (int b = 0; b < BINS; b++)
    wrong += got.bins[b] != want.bins[b];
  printf("%d wrong\n", wrong);
}
