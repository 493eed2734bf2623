// What moves, what is refused and what needs a clause, given inferred spans.
// RUN: %gfxcc -O2 -Rpass-missed=gfx-offload %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark:
// RUN: %t move 2>&1 | FileCheck %s %if gpu %{ --check-prefixes=CHECK,GPU %}
// RUN: %if gpu %{ env GFX_ZERO_COPY=0 %t move 2>&1 | FileCheck %s --check-prefixes=CHECK,COPY %}
// RUN: not %t overrun 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %if gpu %{ env GFX_CPU_BACKUP=1 %t wide 2>&1 | FileCheck %s --check-prefix=WIDE %}
// RUN: %if opencl %{ %t rows 2>&1 | FileCheck %s --check-prefix=ROWS %}
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void twice(int *from, int *to, int count, int length) {
#pragma offload target(gfx) inout(from, to : length(length))
  cilk_for (int i = 0; i < count; i++)
    to[i] = 2 * from[i];
}

static void move(int *a, int *b) {
  // GPU: device={{.*}} up=
  // COPY: up=400 down=400
  twice(a, b, 100, 1000);
  // A resident range makes up for a length that is too short.
#pragma offload_transfer target(gfx) in(a, b : length(1000) free_if(0))
  twice(b, a, 1000, 0);
  // COPY: transfer {{.*}} down=4000
#pragma offload_transfer target(gfx) out(a, b : length(1000) alloc_if(0))
  // CHECK: 396 0
  fprintf(stderr, "%d %d\n", a[99], a[100]);
}

static void wide(int *a, int *b, int *keys, int count) {
  // REMARK: remark: the extent of 'a' is unknown, {{.*}} add 'in(a : length(...))'
  // WIDE: fallback {{.*}} add 'in(a : length(...))'
#pragma offload target(gfx)
  cilk_for (int i = 0; i < count; i++)
    b[i] = a[keys[i]];
  // WIDE: fallback {{.*}} add 'in(a : length(...))'
#pragma offload target(gfx)
  cilk_for (int i = 0; i < count; i++)
    b[i] += a[keys[i] & 0xfffffff];
  // REMARK: remark: the extent of 'p' is unknown
  // WIDE: fallback {{.*}} the extent of 'p' is unknown
#pragma offload target(gfx)
  cilk_for (int *p = a; p < a + count; p++)
    b[p - a] += p[keys[p - a] - *p];
  // WIDE: 27
  fprintf(stderr, "%d\n", b[9]);
}

// The device must reach all host memory at its own address.
static void rows(int *a, int *b, int count) {
  int *row[] = {b, a}, **table = row;
  // ROWS: device=opencl
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 2; i++)
    cilk_for (int j = 0; j < count; j++)
      table[i][j] += i + j;
  // ROWS: 19 9
  fprintf(stderr, "%d %d\n", a[9], b[9]);
}

int main(int argc, char **argv) {
  int *a = malloc(4000), *b = calloc(1000, 4);
  for (int i = 0; i < 1000; i++)
    a[i] = i;
  if (!strcmp(argv[1], "move"))
    move(a, b);
  // SHORT: error: the loop overruns the length of '{{from|to}}': it touches bytes 0 to 403, and the clause covers bytes 0 to 399
  if (!strcmp(argv[1], "overrun"))
    twice(a, b, 101, 100);
  if (!strcmp(argv[1], "wide"))
    wide(a, b, a, 10);
  if (!strcmp(argv[1], "rows"))
    rows(a, b, 10);
}
