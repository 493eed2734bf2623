// A loop whose callee cannot be linked, or cannot be trusted once it is, runs on
// the host and says why.
// E2E: gpu
//
// RUN: %gfxcc -O2 -DLIBRARY -c %s -o %t.library.o
// RUN: %clang -O2 -DPLAIN -I%include -c %s -o %t.plain.o
// RUN: %gfxcc -O2 %s %t.library.o %t.plain.o -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARN --implicit-check-not=warning:
// RUN: env -u GFX_CPU_BACKUP GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s
// RUN: env GFX_DEVICE=cpu %t 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: env -u GFX_CPU_BACKUP GFX_JIT=0 %t 2>&1 | FileCheck %s --check-prefix=NOJIT
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(PLAIN)
int plain(int x) { return x + 1; }
int unmarked(int x) { return x + 2; }
#else
#define DEVICE __declspec(target(gfx))
DEVICE int plain(int x);
DEVICE int ping(int x);
DEVICE int pong(int x);
DEVICE int rolls(int x);
DEVICE int follows(int x);
DEVICE int peeks(int x);
DEVICE void bump(int *p);
DEVICE int at(const int *p, int index);
int unmarked(int x);
extern int *data, watched;

#if defined(LIBRARY)
int *data, watched;
int pong(int x) { return x ? ping(x - 1) + 1 : 0; }
int rolls(int x) { return x + (rand() < 0); }
int follows(int x) { return data[x]; }
int peeks(int x) { return watched + x; }
void bump(int *p) { ++*p; }
int at(const int *p, int index) { return p[index]; }
#else
int ping(int x) { return x ? pong(x - 1) + 1 : 0; }

#define SUM(call)                                                              \
  do {                                                                         \
    int sum = 0;                                                               \
    _Pragma("offload target(gfx)") cilk_for (int i = 0; i < 4; i++)            \
      sum += call;                                                             \
    fprintf(stderr, "sum %d\n", sum);                                          \
  } while (0)

static void reduce_into(int *sum) {
#pragma offload target(gfx)
#pragma simd reduction(+ : sum[0:1])
  cilk_for (int i = 0; i < 4; i++)
    sum[0] += peeks(i);
}

int main(void) {
  SUM(plain(i));
  // CHECK: fallback {{.*}} 'plain', {{.*}} compiled without gfx-offload
  // CHECK: sum 10
  SUM(unmarked(i));
  // WARN: warning: {{.*}} 'unmarked'{{.*}} mark it '__declspec(target(gfx))'
  // CHECK: fallback {{.*}} 'unmarked'
  // CHECK: sum 14
  SUM(pong(i));
  // CHECK: fallback {{.*}} 'pong', which is recursive
  // CHECK: sum 6
  SUM(rolls(i));
  // CHECK: fallback {{.*}} 'rolls', which a GPU cannot run: it calls
  // CHECK: sum 6
  int values[] = {5, 6, 7, 8};
  data = values;
  SUM(follows(i));
  // CHECK: fallback {{.*}} follows or stores pointers
  // CHECK: sum 26
  // NOJIT: fallback {{.*}} GFX_JIT=0, and it must be linked with 'follows'
  // NOJIT: sum 26

  reduce_into(&watched);
  fprintf(stderr, "watched %d\n", watched);
  // CHECK: fallback {{.*}} runs serially
  // CHECK: watched 11

  int counter = 1;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 1; i++) {
    bump(&counter);
    values[i] = counter;
  }
  fprintf(stderr, "seen %d\n", values[0]);
  // CHECK: seen 2

  // A callee that only reads does not make the CPU run the loop serially.
  SUM(at(values, i) + values[1]);
  // CPU: seen 2
  // CPU-NEXT: device=cpu code=static{{$}}
  // CPU-NEXT: sum 47
}
#endif
#endif
