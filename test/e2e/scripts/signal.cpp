// A region with signal returns at once, with the values of that moment, and
// later regions follow it.
//
// RUN: %gfxcxx -O2 -w %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: %gfxcxx -O0 -w %s -o %t.O0
// RUN: env GFX_DEVICE=cpu %S/../Inputs/status.sh %t.O0 throw \
// RUN:   | FileCheck %s --check-prefix=THROW
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <unistd.h>

static int a[64], b[64];

static void addLater(int *to, int amount) {
#pragma offload target(gfx) inout(to : length(64)) signal(to)
  cilk_for (int i = 0; i < 64; i++)
    to[i] += amount;
}

int main(int argc, char **) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  int gate = ends[0];
#pragma offload target(gfx) if(0) signal(1)
  cilk_for (int i = 0; i < 1; i++) {
    char byte;
    REQUIRE(read(gate, &byte, 1) == 1);
  }

  for (int k = 1; k <= 4; k++) {
    addLater(a, k);
#pragma offload target(gfx) if(0) signal(a)
    cilk_for (int i = 0; i < 64; i++)
      a[i] += k;
  }
  cilk_for (int i = 0; i < 64; i++)
    b[i] = i;
#pragma offload_wait target(gfx) wait(12345)
  REQUIRE(a[63] == 0 && write(ends[1], "x", 1) == 1);
#pragma offload_wait target(gfx) wait(1, a)
  REQUIRE(a[63] == 20);

  addLater(b, 100);
#pragma offload target(gfx) if(0)
  cilk_for (int i = 0; i < 64; i++)
    a[i] = b[i];
  REQUIRE(a[63] == 163);

#pragma offload_transfer target(gfx) in(b : free_if(0)) signal(2)
#pragma offload_transfer target(gfx) out(b : alloc_if(0)) wait(2) signal(3)
#pragma offload_wait target(gfx) wait(3)
  REQUIRE(b[63] == 163);
  // CHECK: signal.cpp:{{1[0-9]}}: device=[[DEVICE]]
  // CHECK: done
  puts("done");

  if (argc > 1) {
#pragma offload target(gfx) if(0) signal(4)
    cilk_for (int i = 0; i < 4; i++)
      if (i == 2)
        throw 7;
    // THROW: signal.cpp:[[#@LINE-3]]: error: nothing can catch an exception
    // THROW: status 1{{$}}
  }
}
