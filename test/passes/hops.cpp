// A kernel that follows pointers says how deep it goes, or 0 if it cannot tell.
// RUN: %gfxcxx -O2 -w -c %s -o %t.o -mllvm -gfx-print-kernels 2>&1 \
// RUN:   | FileCheck %s
#include <cilk/cilk.h>

#define LOOP _Pragma("offload target(gfx)") cilk_for (int i = 0; i < n; i++)

struct Row {
  long *begin, *end;
  Row *next;
};
__declspec(target(gfx)) float elsewhere(float *);

struct __attribute__((packed)) Tight {
  int size;
  float *data;
};

void all(int n, Tight *tight, float **rows, float ***cube, Row *list, long *numbers) {
  // CHECK: ; hops: 1
  LOOP rows[i][i] *= 2;
  // CHECK: ; hops: 2
  LOOP cube[i][i][i] = rows[i][i];
  // A long is no pointer.
  // CHECK: ; hops: 1
  LOOP for (long *p = list[i].begin; p != list[i].end; p++) *p = numbers[i];
  // CHECK: ; hops: 0
  LOOP for (Row *p = &list[i]; p; p = p->next) numbers[i]++;
  // CHECK: ; hops: 0
  LOOP *(float *)numbers[i] = 1;
  // CHECK: ; hops: 0
  LOOP rows[i] = cube[i][0], rows[i + numbers[i]][0] = 1;
  // CHECK: ; hops: 0
  LOOP list[i] = list[n + i], *list[numbers[i]].begin = 1;
  // CHECK: ; hops: 0
  LOOP rows[i][0] = elsewhere(rows[i]);
  // CHECK: ; hops: 0
  LOOP *tight[i].data = 1;
}
