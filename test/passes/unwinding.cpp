// Outlining keeps handlers, cleanups and debug information whole.
// RUN: %gfxcxx -O0 -g -S -emit-llvm %s -o %t.ll
// RUN: opt -passes=verify -S %t.ll 2>&1 | FileCheck %s --check-prefix=IR --implicit-check-not=invalid
// RUN: %gfxcxx -O0 -g -fverify-intermediate-code %s -o %t.0 && %t.0 | FileCheck %s
// RUN: %gfxcxx -O2 -g -fverify-intermediate-code %s -o %t.2 && %t.2 | FileCheck %s
// IR-DAG: invoke void @__gfx_launch(
// IR-DAG: void @__gfx_rethrow(
// IR-DAG: !DISubprogram(name: "{{.*}}.iteration.host"
// IR-DAG: !DILocalVariable(name: "inner"
#include <atomic>
#include <cilk/cilk.h>
#include <cstdio>

std::atomic<int> alive;
struct Counted {
  Counted() { alive++; }
  ~Counted() { alive--; }
};

[[gnu::noinline]] void check(int i) {
  if (i == 777)
    throw i;
}

// CHECK: 777 leaves 0
void caught_outside() {
  try {
    Counted outer;
    cilk_for (int i = 0; i < 1000; i++) {
      Counted inner;
      check(i);
    }
  } catch (int thrown) {
    printf("%d leaves %d\n", thrown, alive.load());
  }
}

// Nothing but the body unwinds to the end of the life of 'sum'.
// CHECK-NEXT: 1099 leaves 0
void caught_inside() {
  int sum = 0;
  cilk_for (int i = 0; i < 1000; i++) {
    try {
      Counted inner;
      check(i);
      sum++;
    } catch (int) {
      sum += 100;
    }
  }
  printf("%d leaves %d\n", sum, alive.load());
}

// CHECK-NEXT: 777 then 777
void loop_in_handler() {
  try {
    check(777);
  } catch (int first) {
    try {
      cilk_for (int i = 0; i < 1000; i++)
        check(i);
    } catch (int second) {
      printf("%d then %d\n", first, second);
    }
  }
}

int main() {
  caught_outside();
  caught_inside();
  loop_in_handler();
}
