// A moved loop's two versions each inline a local function, however large, if
// plain clang would inline it for having one caller.
// RUN: %gfxcc -O2 -fopenmp -qoffload-all -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='define{{.*}}@{{outer|inner}}'
#define FOUR(s) s s s s

static double inner(double x, double y) {
  FOUR(FOUR(FOUR(x = x * y + 1 / x;)))
  return x;
}

static double outer(double x, double y) {
  FOUR(FOUR(FOUR(y = y * x - 1 / y;)))
  return inner(x, y);
}

// CHECK: call {{.*}}@__gfx_launch
void step(int n, double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    x[i] = outer(x[i], y[i]);
}
