// A failed assertion, abort or trap ends the program as it would on the host,
// after the output of earlier iterations. The loop is so short that the CPU runs
// it on one thread.
//
// RUN: %gfxcxx -O2 -D_FORTIFY_SOURCE=2 -D_GLIBCXX_ASSERTIONS %s -o %t 2>&1 | count 0
// RUN: %t 0 2>&1 | FileCheck %s --check-prefixes=CHECK,NONE
// RUN: not --crash %t 1 2>&1 | FileCheck %s --check-prefixes=CHECK,ASSERT --implicit-check-not="reached 6"
// RUN: not --crash %t 2 2>&1 | FileCheck %s --check-prefixes=CHECK,INDEX --implicit-check-not="reached 6"
// RUN: not --crash %t 3 2>&1 | FileCheck %s --implicit-check-not="reached 6"
// RUN: not --crash %t 4 2>&1 | FileCheck %s --implicit-check-not="reached 6"
// RUN: not --crash %t 5 2>&1 | FileCheck %s --implicit-check-not="reached 6"
#include <array>
#include <cassert>
#include <cilk/cilk.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int, char **argv) {
  int how = atoi(argv[1]);
  std::array<int, 20> out = {};
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 20; i++) {
    int fault = i >= 5 ? how : 0;
    fprintf(stderr, "reached %d\n", i);
    // CHECK: reached 4
    // CHECK-NEXT: reached 5
    // ASSERT-NEXT: failures.cpp:[[#@LINE+1]]: {{.*}}main{{.*}}: Assertion `fault != 1' failed.
    assert(fault != 1);
    // INDEX-NEXT: array:{{.*}} Assertion '{{.*}}' failed.
    out[fault == 2 ? i + 1000000000L : i] = i;
    if (fault == 3)
      abort();
    if (fault == 4)
      __builtin_trap();
    char room[8];
    memset(room, 0, fault == 5 ? 4 + i : 8);
    out[i] += room[i % 8];
  }
  // NONE: reached 19
  // NONE: last 19
  printf("last %d\n", out[19]);
}
