// An inner loop whose number of threads only a run knows has two versions, and
// the JIT keeps the one that the launch needs.
// RUN: %gfxcc -O2 -qopenmp-offload=gfx -c -o %t.o -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s

// CHECK-LABEL: @gfx.body({{.*}}%sums
// CHECK: !"gfx.loop.parallel"
void counted(float *sums, float (*a)[4096], int n, int threads) {
#pragma omp target teams distribute map(a[0 : n], sums[0 : n])
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(threads)
    for (int j = 0; j < 4096; j++)
      sum += a[i][j];
    sums[i] = sum;
  }
}

// A variable that some path leaves unset is still the iteration's own.
// CHECK-LABEL: @gfx.body({{.*}}%unset
// CHECK: "gfx-rank"="2"
void partly_set(float (*unset)[64], int n) {
#pragma omp target teams distribute parallel for collapse(2) map(unset[0 : n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 64; j++) {
      float root;
      const int exists = unset[i][j] > 0;
      if (exists)
        root = 1 / unset[i][j];
      unset[i][j] = i;
      if (exists)
        unset[i][j] += root;
    }
}
