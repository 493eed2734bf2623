// Remarks give spaces, ranges and reductions in the source's terms, without -g.
// RUN: %gfxcxx -O2 -c %s -o %t.o -Rpass=gfx-offload -Rpass-missed=gfx-offload \
// RUN:   -fno-caret-diagnostics -foptimization-record-file=%t.yaml \
// RUN:   -foptimization-record-passes=gfx-offload 2> %t.log
// RUN: FileCheck %s --implicit-check-not=__gfx --implicit-check-not=arrayidx < %t.log
// RUN: FileCheck %s --check-prefix=RECORD < %t.yaml
#include <cilk/cilk.h>

struct Point {
  float X, Y, Z;
};
void unseen();

void stencil(float *A, const float *B, int N) {
  // CHECK: details.cpp:[[@LINE+4]]:{{.*}} rank 1 over N - 2 iterations
  // CHECK-NEXT: 'B' (in): reads B[0:N] [
  // CHECK-NEXT: 'A' (out): writes A[1:N - 2] [
#pragma offload target(gfx)
  cilk_for (int I = 1; I < N - 1; I++)
    A[I] = B[I - 1] + B[I + 1];
}
// RECORD: Name: Offloaded
// RECORD-NEXT: DebugLoc:
// RECORD: Count: N - 2
// RECORD: Array: B
// RECORD: Direction: in
// RECORD: Read: 'B[0:N]'

float nest(const Point *P, float *C, int Rows, int Columns) {
  float Sum = 0;
  // CHECK: rank 2 over Rows x Columns iterations
  // CHECK-NEXT: 'Sum' is reduced with +
  // CHECK-DAG: 'P' (in): reads P[0:Rows] [
  // CHECK-DAG: 'C' (inout): may write C[0:Columns*Rows]; {{.*}} is loose
#pragma offload target(gfx)
  cilk_for (int I = 0; I < Rows; I++)
    cilk_for (int J = 0; J < Columns; J++) {
      Sum += P[I].Y;
      if (P[I].X > 0)
        C[I * Columns + J] = 0;
    }
  return Sum;
}
// RECORD: Variable: Sum
// RECORD: Operator: {{'?}}+

// No one formula is right for every launch.
void least(float *A, int N, int M) {
  // CHECK: rank 1 over ? iterations
  // CHECK-NEXT: writes a range that each launch works out
#pragma offload target(gfx)
  cilk_for (int I = 0; I < (N < M ? N : M); I++)
    A[I] = 0;
}

void sections(float *P, float **Q, float *(*Next)(), long N) {
  // CHECK: rank 1 over N iterations
  // CHECK-DAG: 'Q[1]' (in): reads Q[1][2:2*N - 1] [
  // CHECK-DAG: 'Next()' (in): reads Next()[0:N] [
  // CHECK-DAG: 'P' (inout): reads P[N:N] and writes P[1:N] [
#pragma offload target(gfx)
  (P + 1)[0:N] = Q[1][2:N:2] + P[N:N] + Next()[0:N];
}

// The optimiser unrolls these host loops.
void steps(float *U, int N) {
  for (int Step = 0; Step < 3; Step++) {
    // CHECK-DAG: :[[@LINE+2]]:{{.*}} stays on the device {{.*}} next: 'U'
#pragma offload target(gfx)
    cilk_for (int I = 0; I < N; I++)
      U[I] += 1;
  }
}

void interruptedSteps(float *U, int N) {
  for (int Step = 0; Step < 3; Step++) {
#pragma offload target(gfx)
    cilk_for (int I = 0; I < N; I++)
      U[I] += 1;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} because of the call of 'unseen()'
    unseen();
  }
}
// RECORD: Barrier: 'the call of ''unseen()'''
