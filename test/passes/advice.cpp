// The clause that a remark suggests is one that the user can type.
// RUN: %gfxcxx -O2 -c %s -o %t.o -qopenmp-offload=gfx -Rpass-missed=gfx-offload 2>&1 | FileCheck %s
// RUN: %gfxcxx -O0 -g -c %s -o %t.o -qopenmp-offload=gfx -Rpass-missed=gfx-offload 2>&1 | FileCheck %s
// RUN: %gfxcxx -O2 -c %s -o %t.o -DADVISED -Rpass-missed=gfx-offload 2>&1 | count 0
#include <cilk/cilk.h>
#include <vector>

struct Table {
  float *x;
  struct {
    float *w;
  } inner;
  float at(int k) const { return x[k]; }
} global;

void names(Table *p, Table q, const Table &r, Table *callee, float **rows,
           std::vector<float> &v, float *y, const int *c, int n) {
  { float *x = y; x[0] = 1; }
  float *x = y + 1, *x2 = y + 2;
  // CHECK: add 'in(x : length(...))'
  // CHECK: add 'in(x2 : length(...))'
  // CHECK: add 'in(p->x : length(...))'
  // CHECK: add 'in(p[1].x : length(...))'
  // CHECK: add 'in(q.x : length(...))'
  // CHECK: add 'in(r.inner.w : length(...))'
  // CHECK: add 'in(global.inner.w : length(...))'
  // CHECK: add 'in(callee->x : length(...))'
  // CHECK: add 'in(rows[0] : length(...))'
  // CHECK: add 'in(rows[n] : length(...))'
  // CHECK: add 'in(v[0:...])'
#ifdef ADVISED
#pragma offload target(gfx) in(v[0 : 9])                                       \
    in(x, x2, p->x, p[1].x, q.x, r.inner.w, global.inner.w : length(9))        \
    in(callee->x, rows[0], rows[n] : length(9))
#else
#pragma offload target(gfx)
#endif
  cilk_for (int i = 0; i < n; i++) {
    int k = c[i];
    y[i] = x[k] + x2[k] + p->x[k] + p[1].x[k] + q.x[k] + r.inner.w[k] +
           global.inner.w[k] + callee->at(k) + rows[0][k] + rows[n][k] + v[k];
  }
}

#ifndef ADVISED
void captured(float *y, const int *c, int n) {
  // CHECK-DAG: add 'inout(y : length(...))'
  [&] {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < n; i++)
      y[c[i]] = 1;
  }();
}

void openmp(float *to, const int *c, int n) {
  // CHECK-DAG: add 'map(tofrom : to[0:...])'
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    to[c[i]] = 1;
}
#endif
