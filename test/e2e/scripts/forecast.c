// With threads to compile, a first run makes its kernels side by side, and
// starts heavy launches on general code. It leaves all that the next run needs.
// E2E: gpu
//
// RUN: %gfxcc -O2 -fno-strict-aliasing %s -o %t
// RUN: env GFX_JIT_THREADS=2 %t > %t.cold 2> %t.log
// RUN: FileCheck %s --check-prefix=COLD < %t.log
// RUN: env GFX_JIT_THREADS=2 %t > %t.warm 2> %t.log
// RUN: FileCheck %s --check-prefix=WARM --implicit-check-not=code=jit < %t.log
// RUN: env GFX_JIT_THREADS=0 GFX_CACHE_SIZE=0 GFX_CACHE_DIR=%t.none %t > %t.alone 2> %t.log
// RUN: diff %t.cold %t.warm
// RUN: diff %t.cold %t.alone
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 19 };

int main(int argc, char **argv) {
  (void)argv;
  float *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), sum = 0;
  const int scale = 2 + argc;
  // A sum's bits depend on its code, so this launch waits for its own. By then
  // the guesses for the loops around it have been begun.
  // COLD: forecast.c:[[@LINE+3]]: {{.*}} --count=
  // WARM: forecast.c:[[@LINE+2]]: {{.*}} code=cache {{.*}} --count=
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    sum += a[i] = i * 0.37f + b[i] / 3;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 10; i++)
    b[i] = i;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 10; i++)
    b[i] += a[i];
  // With the scale as a constant, one product is too.
  // COLD: forecast.c:[[@LINE+3]]: device=
  // WARM: forecast.c:[[@LINE+2]]: {{.*}} code=cache {{.*}} --count=
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    b[i] = 0.1f * scale + a[i / scale] / (1 + a[i] * b[i]);
  unsigned digest = 0;
  for (int i = 0; i < N; i++)
    digest = digest * 31 + ((unsigned *)b)[i];
  printf("%a %x\n", sum, digest);
}
