// GFX_VERIFY finds wrong loops, passes right ones, and names those it skips.
// RUN: %gfxcc -O2 -w %s -o %t -lm
// DEFINE: %{run} = env GFX_VERIFY=1 GFX_LOG_OFFLOAD=0 GFX_ZERO_COPY=0 CILK_NWORKERS=2 %t
// RUN: not %{run} chain 2>&1 | FileCheck %s --check-prefix=CHAIN
// RUN: not %{run} scatter 2>&1 | FileCheck %s --check-prefix=SCATTER
// RUN: not %{run} total 2>&1 | FileCheck %s --check-prefix=TOTAL
// RUN: not %{run} stray 2>&1 | FileCheck %s --check-prefix=STRAY
// RUN: %if gpu %{ not %{run} stale 2>&1 | FileCheck %s --check-prefix=STALE %}
// RUN: %{run} right 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=gfx:
// RUN: %if cpu %{ %{run} skipped 2>&1 | FileCheck %s --check-prefix=SKIP --implicit-check-not=verified --implicit-check-not=printed %}
// RUN: %gfxcc -O0 -w %s -o %t.O0 -lm
// RUN: env GFX_VERIFY=1 %t.O0 right 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=verified
// RUN: env GFX_CPU_BACKUP=1 %t certain 2>&1 | FileCheck %s --check-prefix=CERTAIN
#include <cilk/cilk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OFFLOAD _Pragma("offload target(gfx)")
#define SHOW(...) fprintf(stderr, __VA_ARGS__)

struct item {
  unsigned char tag : 3;
  float weight;
};

// Too small for a second thread, and with arithmetic that may be fused.
static void chain(float *a, int back, int n) {
  // CHAIN: verify.c:[[@LINE+1]]: error: GFX_VERIFY: its iterations depend on each other: 'a[2]' is 1.5 after a serial run, but 1 in reverse order
  OFFLOAD cilk_for (int i = back; i < n; i++)
    a[i] = a[i - back] * 0.5f + 1;
}

static void scatter(struct item *items, int n) {
  // SCATTER: the member at byte 4 of 'items[3]' is 10 after a serial run, but 3 in reverse order
#pragma offload target(gfx) inout(items : length(10))
  cilk_for (int i = 0; i < n; i++)
    items[i < 10 ? i : 3].weight = i;
}

// Any serial order gives one answer, but the declared operator is wrong.
static void total(int n) {
  unsigned product = 1;
  // TOTAL: its answer is not the serial one: 'product' is [[#]] after a serial run, but [[#]] after the real launch
#pragma offload target(gfx)
#pragma simd reduction(+ : product)
  cilk_for (int i = 0; i < n; i++)
    product += product * 2 * i;
  SHOW("%u\n", product);
}

// The kernel would take each index to be in the section, and so would a check
// that asked the kernel what it writes.
static void stray(int *bins, int *index, int n) {
  index[n / 2] = 5;
  // STRAY: it changes byte 20 of the section of 'bins', outside the memory that it is known to write
#pragma offload target(gfx)
#pragma simd reduction(+ : bins[0 : 4])
  cilk_for (int i = 0; i < n; i++)
    bins[index[i]]++;
}

static void add(int *to, const int *from, int n) {
  OFFLOAD cilk_for (int i = 0; i < n; i++)
    to[i] += from[i];
}

static void stale(int *a, int *b) {
#pragma offload_transfer target(gfx) in(b : length(100) free_if(0))
  b[7] = 5;
  // STALE: 'to[7]' is 5 after a serial run, but 0 after the real launch
  add(a, b, 100);
}

// The padding, and the rest of the tag's byte, keep what the stack held.
__attribute__((noinline)) static void make(struct item *made, int i) {
  made->tag = i;
  made->weight = i % 3 ? i : (i - i) / 0.0f;
}

static void right(int *a, int *b, float *f, struct item *items, int n) {
  int last = 0, count = 0;
  OFFLOAD cilk_for (int i = 0; i < n; i++) {
    // A frame of one word may be made by a push, and so hold a register's junk.
    struct item made[4];
    make(&made[i % 4], i);
    items[i] = made[i % 4];
    last = b[i] = i + 1;
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  }
  float sum = 0;
  OFFLOAD cilk_for (int i = 0; i < n; i++) {
    float x = 1.0f / b[i];
    f[i] = x * b[i] - 1;
    sum += sinf(x);
  }
  OFFLOAD cilk_for (int i = 0; i < 2; i++) {
    float row = 0;
#pragma simd reduction(+ : row)
    for (int j = 0; j < n; j++)
      row += 1.0f / b[j];
    f[i] = row;
  }
  // The data is held, and then resident.
  for (int step = 0; step < 3; step++)
    add(a, b, n);
#pragma offload_transfer target(gfx) in(a : length(n) free_if(0))
  add(a, b, n);
  add(a, b, n);
#pragma offload_transfer target(gfx) out(a : length(n) alloc_if(0))
  // RIGHT: 100 100 5.0 500
  SHOW("%d %d %.1f %d\n", last, count, sum, a[n - 1]);
}

__attribute__((weak)) void fill(int *column, int n) {
  cilk_for (int i = 0; i < n; i++)
    column[2 * i]++;
}

static void skipped(int *a, int *b, int n) {
  // SKIP: verify.c:[[@LINE+3]]: not verified: it prints
  // SKIP-COUNT-2: printed
  for (int step = 0; step < 2; step++)
    cilk_for (int i = 0; i < n; i++)
      if (i == 3)
        SHOW("printed %d\n", i);
  // SKIP: not verified: it uses volatile memory
  cilk_for (int i = 0; i < n; i++)
    ((volatile int *)a)[i] = i;
  // SKIP: not verified: it uses the value of an atomic
  cilk_for (int i = 0; i < n; i++)
    a[i] = __atomic_fetch_add(b, 1, __ATOMIC_RELAXED);
  // SKIP: not verified: the extent of 'b' is uncertain: add 'inout(b : length(...))'
  cilk_for (int i = 0; i < n; i++)
    if (a[i] > n)
      b[i] = 1;
  // SKIP: not verified: it calls 'fill'
  // SKIP: not verified: it starts inside or beside a loop
  cilk_for (int i = 0; i < 2; i++)
    fill(b + i, n / 2);
  // SKIP: 101 1
  SHOW("%d %d\n", b[0], b[n - 1]);
}

// The compiler sees this one, and keeps the serial answer.
static void certain(int n) {
  int *a = calloc(n, sizeof *a);
  OFFLOAD cilk_for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + 1;
  // CERTAIN: device=cpu code=static serial
  // CERTAIN: 999999
  SHOW("%d\n", a[n - 1]);
}

int main(int argc, char **argv) {
  static int a[100], b[100];
  static float f[100];
  static struct item items[100];
  if (!strcmp(argv[1], "chain"))
    chain(f, argc - 1, 3);
  if (!strcmp(argv[1], "scatter"))
    scatter(items, 11);
  if (!strcmp(argv[1], "total"))
    total(100000);
  if (!strcmp(argv[1], "stray"))
    stray(a, b, 100);
  if (!strcmp(argv[1], "stale"))
    stale(a, b);
  if (!strcmp(argv[1], "right"))
    right(a, b, f, items, 100);
  if (!strcmp(argv[1], "skipped"))
    skipped(a, b, 100);
  if (!strcmp(argv[1], "certain"))
    certain(1000000);
}
