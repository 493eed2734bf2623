// The source of program.s, which was written at version 1 of the ABI and the
// image format, and must never be written again:
//
//   gfxcc -O1 -S -fno-addrsig program.c
//
// A new version gets a folder of its own.
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>
#include <stdio.h>

enum { N = 1000 };
static int a[N];

__declspec(target(gfx_kernel)) void add(int *to, int amount) {
  cilk_for (int i = 0; i < N; i++)
    to[i] += amount;
}

int main(void) {
  _GFX_share(a, sizeof a);
  _GFX_enqueue("add", a, 7);
  _GFX_wait();
  _GFX_unshare(a);

  long sum = 0;
  for (int time = 0; time < 3; time++) {
#pragma offload target(gfx) inout(a : length(N))
    cilk_for (int i = 0; i < N; i++) {
      a[i] += i;
      sum += a[i];
    }
    a[0]++;
  }
  printf("first %d, last %d, sum %ld\n", a[0], a[N - 1], sum);
}
