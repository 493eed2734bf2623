// Under -qoffload-all, a loop's callees in other files need no marks.
// E2E: real-driver
//
// RUN: %gfxcc -O2 -Werror -qoffload-all -DMIDDLE -c %s -o %t.middle.o
// RUN: %gfxcc -O0 -Werror -qoffload-all -DLEAF -c %s -o %t.leaf.o
// RUN: %gfxcc -O2 -Werror -fopenmp %libomp -qoffload-all %s %t.middle.o %t.leaf.o -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: %gfxcc -O2 -qoffload-all -DLEAF -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=LEAF
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

int square(int x);
int weigh(int x);
extern int weights[];

#if defined(LEAF)
// LEAF-COUNT-2: call void @__gfx_register_export
// LEAF-NOT: call void @__gfx_register_export
int weights[4] = {1, 2, 3, 4};
int square(int x) { return x * x; }
void *allocates(int x) { return malloc(x); }
int recurses(int x) { return x ? recurses(x - 1) : 0; }
void launches(int *a) {
  cilk_for (int i = 0; i < 9; i++)
    a[i] = 0;
}
#elif defined(MIDDLE)
int weigh(int x) { return square(x) * weights[x & 3]; }
#else
int main(void) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += weigh(i);
  // CHECK: link_unmarked.c:{{.*}} device={{[a-z_]+}}:0
  // CHECK: sum 833250
  printf("sum %ld\n", sum);
}
#endif
