// A loop under 'kernels' is parallel only where the launch proves that, and has
// the serial answer either way. The proofs are the same on every device.
// E2E: cpu
// RUN: %clang -O2 -I%include %s -o %t.serial && %t.serial >%t.expected
// RUN: %gfxcc -O2 -qopenacc %s -o %t -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: env GFX_CPU_BACKUP=1 CILK_NWORKERS=4 %t 2>%t.log | diff %t.expected -
// RUN: FileCheck %s <%t.log --implicit-check-not='in order'
// clang-format off
#include "../Inputs/check.h"

enum { N = 64 };
int A[N + 2], B[N + 2], Calls;

static void pointers(int *a, int *b, int n) {
  // CHECK: c:[[@LINE+4]]: device=
  // CHECK: c:[[@LINE+3]]: runs in order: 'a' overlaps 'b'
  // CHECK: c:[[@LINE+2]]: runs in order: 'a' overlaps 'b'
#pragma acc kernels
  for (int i = 0; i < n; i++) a[i] = b[i] + 1;
}

static void rows(int *a, int width) {
  // CHECK: c:[[@LINE+3]]: device=
  // CHECK: c:[[@LINE+2]]: runs in order: its iterations may share elements of 'a'
#pragma acc kernels
  for (int i = 0; i < 4; i++)
    // CHECK-COUNT-4: c:[[@LINE+1]]: device=
    for (int j = 0; j < width; j++) a[i * 8 + j] += i;
}

static void limit(int *a, int *n) {
  // CHECK: c:[[@LINE+3]]: device=
  // CHECK: c:[[@LINE+2]]: runs in order: a pointer overlaps one of its variables
#pragma acc kernels
  for (int i = 0; i < *n; i++) a[i] = 9;
}

static int count(int depth) { return depth ? count(depth - 1) ^ count(depth / 2) : ++Calls; }

static void dependences(int *a, int *b, int n) {
#pragma acc kernels copy(a[0:n], b[0:n])
  {
    // CHECK: c:[[@LINE+1]]: runs in order: one iteration reads an element of 'a'
    for (int i = 1; i < n; i++) a[i] += a[i - 1];
    // CHECK: c:[[@LINE+1]]: runs in order: its iterations may share elements of 'a'
    for (int i = 0; i < n; i++) a[b[i] & 7] = i;
    // CHECK: c:[[@LINE+1]]: runs in order: its body may change its counter
    for (int i = 0; i < 8; i++) i += b[i & 7] > 0;
    // CHECK: c:[[@LINE+1]]: runs in order: it prints
    for (int i = 0; i < n; i++) printf("%d\n", a[i]);
    // CHECK: c:[[@LINE+2]]: runs in order: {{.*}} 'Calls'
    // expected-warning@+1 {{stays on the host}}
    for (int i = 0; i < n; i++) b[i] = count(i % 4);
  }
}

static void scalars(int *a, int n) {
  int last = 0, carried = 0, sum = 1;
  float rounded = 0;
#pragma acc kernels
  {
    // CHECK: c:[[@LINE+1]]: runs in order: {{.*}} 'last'
    for (int i = 0; i < n; i++) last = a[i]++;
    // CHECK: c:[[@LINE+1]]: runs in order: {{.*}} 'carried'
    for (int i = 0; i < n; i++) { if (a[i] > 0) carried = i; a[i] = carried; }
    // CHECK: c:[[@LINE+1]]: device=
    for (int i = 0; i < n; i++) sum += a[i];
    // CHECK: c:[[@LINE+2]]: runs in order: another order would round 'rounded'
    // expected-warning@+1 {{name it in a 'reduction' clause}}
    for (int i = 0; i < n; i++) rounded += a[i] / 7.f;
  }
  printf("%d %d %a\n", last, sum, rounded);
}

// Each nest is one launch, though its counters and its sum are declared outside.
static void old_style(int *a, int *b, int n) {
  int i, j, k, sum;
#pragma acc kernels
  {
    // CHECK: c:[[@LINE+1]]: device=
    for (i = 0; i < n; i++)
      for (j = 0; j < n; j++) {
        sum = 0;
        for (k = 0; k < n; k++) sum += b[i * n + k] * b[k * n + j];
        a[j * n + i] = sum;
      }
    // CHECK-NEXT: c:[[@LINE+1]]: device=
    for (i = n - 1; i >= 2; i--) {
      sum = i;
#pragma acc loop reduction(+:sum)
      for (k = 0; k < n; k++) sum += a[i * n + k];
      b[i] = sum;
    }
  }
  printf("%d\n", i);
}

#define TRY(call) FILL(A, N); FILL(B, N); B[9] = N; call; SHOW(A); SHOW(B)

int main(void) {
  TRY(pointers(A, B, N));
  TRY(pointers(A + 1, A, N));
  TRY(pointers(A, A + 1, N));
  TRY(rows(A, 8));
  TRY(rows(A, 9));
  TRY(limit(A, B + 9));
  TRY(limit(B, B + 9));
  TRY(dependences(A, B, N));
  TRY(scalars(A, N));
  TRY(old_style(A, B, 8));
}
