// Loops over more data than the device holds run in pieces, or else on the
// host, and large copies are staged. Each result is checked against a serial one.
// E2E: gpu
//
// RUN: %gfxcc -O2 %s -o %t
// DEFINE: %{small} = env GFX_ZERO_COPY=0 GFX_DEVICE_MEMORY=600000
// RUN: %{small} %t 300001 2>&1 | FileCheck %s
// RUN: %{small} GFX_CPU_BACKUP=1 %t 300001 whole 2>&1 | FileCheck %s --check-prefix=WHOLE
// RUN: %{small} GFX_CPU_BACKUP=1 GFX_JIT=0 %t 300001 2>&1 | FileCheck %s --check-prefix=NOJIT
// RUN: env GFX_ZERO_COPY=0 GFX_DEVICE_MEMORY=40000000 %t 6000001 2>&1 | FileCheck %s --check-prefix=STAGED
//
// CHECK: {{^}}at 0
// CHECK-NEXT: at 100000
// CHECK-NEXT: at 200000
// CHECK-NEXT: at 300000
// CHECK-NEXT: pieces=
// CHECK: up={{[0-9]+}} down=1200000 pieces=
// CHECK: {{^}}0 wrong
// WHOLE: fallback to the host: it needs {{[0-9]+}} bytes, but {{.*}} has room for 600000, and its data does not divide
// WHOLE: {{^}}0 wrong
// NOJIT: only code from gfx-jit can run in pieces
// NOJIT: {{^}}0 wrong
// STAGED: pieces=
// STAGED: {{^}}0 wrong
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *numbers(long n, int seed) {
  int *all = (int *)malloc((n + 1) * sizeof(int)) + 1;
  for (long i = 0; i < n; i++)
    all[i] = (i * 7 + seed) % 1009;
  return all;
}

// A halo, a table, an update in place, a descending array, a sparse store, a
// histogram, a reduction, a last value and output.
static long mixed(long n) {
  int *in = numbers(n + 2, 1), *table = numbers(64, 2), *both = numbers(n, 3);
  int *back = numbers(n, 4), *sparse = numbers(n, 5), *old = numbers(n, 5);
  int bins[8] = {0}, last = 0;
  long sum = 5;
#pragma offload target(gfx) inout(sparse : length(n))
  cilk_for (long i = 0; i < n; i++) {
    both[i] += in[i] + in[i + 2] + table[in[i] & 63];
    back[n - 1 - i] = in[i + 1];
    if (in[i] % 3 == 0)
      sparse[i] = -1;
    __atomic_fetch_add(&bins[i & 7], 1, __ATOMIC_RELAXED);
    sum += in[i];
    last = in[i];
    if (i % 100000 == 0)
      printf("at %ld\n", i);
  }
  long wrong = last != in[n - 1];
  for (long i = 0; i < n; i++) {
    wrong += both[i] != (i * 7 + 3) % 1009 + in[i] + in[i + 2] + table[in[i] & 63];
    wrong += back[n - 1 - i] != in[i + 1];
    wrong += sparse[i] != (in[i] % 3 == 0 ? -1 : old[i]);
    bins[i & 7]--;
    sum -= in[i];
  }
  for (int i = 0; i < 8; i++)
    wrong += bins[i] != 0;
  return wrong + (sum != 5);
}

// Either the rows are apart, or every piece would write all through the array.
static long grid(long rows, long row_step, long column_step) {
  int *out = numbers(rows * 100, 1);
#pragma offload target(gfx)
  cilk_for (long i = 0; i < rows; i++)
    cilk_for (long j = 0; j < 100; j++)
      out[i * row_step + j * column_step] = i * 100 + j;
  long wrong = 0;
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < 100; j++)
      wrong += out[i * row_step + j * column_step] != i * 100 + j;
  return wrong;
}

// The device has the only copy of the totals while the second round adds to them.
static long resident(long n) {
  int *in = numbers(n, 1), totals[8] = {0};
#pragma offload_transfer target(gfx) in(totals : alloc_if(1) free_if(0))
  for (int round = 0; round < 2; round++) {
#pragma offload target(gfx) nocopy(totals : alloc_if(0) free_if(0))
    cilk_for (long i = 0; i < n; i++)
      __atomic_fetch_add(&totals[i & 7], in[i], __ATOMIC_RELAXED);
  }
#pragma offload_transfer target(gfx) out(totals : alloc_if(0) free_if(1))
  long wrong = 0;
  for (long i = 0; i < n; i++)
    totals[i & 7] -= 2 * in[i];
  for (int i = 0; i < 8; i++)
    wrong += totals[i] != 0;
  return wrong;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  long n = atol(argv[1]), rows = n / 100;
  long wrong = 0;
  if (argc <= 2) {
    wrong = mixed(n);
    wrong += grid(rows, 100, 1);
  } else {
    wrong = strcmp(argv[2], "whole") == 0 ? grid(rows, 1, rows) : resident(n);
  }
  printf("%ld wrong\n", wrong);
}
