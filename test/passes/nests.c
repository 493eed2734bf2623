// A perfect rectangular nest is one space. Other inner loops keep their marks.
// RUN: %gfxcc -O0 -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
// RUN: %gfxcc -O2 -g -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
#include <cilk/cilk.h>

// A start that is a constant does not become a parameter.
// CHECK-LABEL: @gfx.body(i64 %0, i64 %1, ptr writeonly %perfect, i32 %m)
// CHECK: "gfx-rank"="2"
void perfect(int *perfect, int n, int m) {
  cilk_for (int i = 0; i < n; i++) {
    int row = i * m;
    cilk_for (int j = 0; j < m; j++)
      perfect[row + j] = 0;
  }
}

// CHECK-LABEL: @gfx.body({{.*}}%guarded
// CHECK: "gfx-rank"="2"
void guarded(int (*guarded)[8], int n, const int *m) {
  cilk_for (int i = 0; i < n; i++)
    if (m)
      cilk_for (int j = 0; j < *m; j++)
        guarded[i][j] = 0;
}

// CHECK-LABEL: @gfx.body({{.*}}%triangle
// CHECK: "gfx-rank"="1"
// CHECK: !"gfx.loop.parallel"
void triangle(int (*triangle)[8], int n) {
  cilk_for (int i = 0; i < n; i++)
    cilk_for (int j = 0; j < i; j++)
      triangle[i][j] = 0;
}

// CHECK-LABEL: @gfx.body({{.*}}%sums
// CHECK: "gfx-rank"="1"
// CHECK: !"gfx.loop.simd"
void imperfect(float *sums, float (*a)[64], int n) {
  cilk_for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma simd reduction(+ : sum)
    for (int j = 0; j < 64; j++)
      sum += a[i][j];
    sums[i] = sum;
  }
}

// CHECK-LABEL: @gfx.body({{.*}}%repeated
// CHECK: "gfx-rank"="1"
void repeated(int (*repeated)[8], int n) {
  cilk_for (int i = 0; i < n; i++)
    for (int step = 0; step < 3; step++)
      cilk_for (int j = 0; j < 8; j++)
        repeated[i][j] += step;
}

// CHECK-LABEL: @gfx.body({{.*}}%deep
// CHECK: "gfx-rank"="6"
// CHECK: !"gfx.loop.parallel"
#define EACH(i) cilk_for (int i = 0; i < n; i++)
void deep(char (*deep)[2][2][2][2][2][2], int n) {
  EACH(a) EACH(b) EACH(c) EACH(d) EACH(e) EACH(f) EACH(g)
    deep[a][b][c][d][e][f][g] += 1;
}

// The inner iterations of these share what belongs to one outer iteration.
// CHECK-LABEL: @gfx.body({{.*}}%row_sum
// CHECK: "gfx-rank"="1"
// CHECK: !"gfx.loop.simd"
void row_sum(long *row_sum, int (*a)[64], int n) {
  EACH(i) EACH(j) row_sum[i] += a[i][j];
}

// CHECK-LABEL: @gfx.body({{.*}}%packed
// CHECK: "gfx-rank"="1"
void row_local(int (*packed)[64], int n) {
  EACH(i) {
    int cursor = 0;
    EACH(j) packed[i][__atomic_fetch_add(&cursor, 1, __ATOMIC_RELAXED)] = j;
  }
}

// Only one of them updates the row's sum, and they only read its table.
// CHECK-LABEL: @gfx.body({{.*}}%first_only
// CHECK: "gfx-rank"="2"
void first_only(long *first_only, int (*a)[64], int n) {
  EACH(i) {
    int weights[2] = {i, -i};
    EACH(j) {
      if (j == 0)
        first_only[i] += i;
      a[i][j] = weights[j & 1];
    }
  }
}

// A temporary belongs to its expression.
// CHECK-LABEL: @gfx.body({{.*}}%by_value
// CHECK: "gfx-rank"="2"
struct triple {
  double x, y, z;
};
static double middle(struct triple of) { return of.y; }
void by_value(double (*by_value)[64], int n) {
  EACH(i) EACH(j) by_value[i][j] = middle((struct triple){i, i + j, j});
}
