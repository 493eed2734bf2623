// A path or a name may hold any character, and a path any byte.
//
// RUN: rm -rf %t && mkdir -p "%t/é 字" && cp %s "%t/é 字/a.cpp"
// RUN: %gfxcxx -qopenmp-offload=gfx "%t/é 字/a.cpp" -o %t/a
// RUN: env GFX_DEVICE=cpu %t/a | FileCheck %s
#include <cstdio>
#include <omp.h>

#pragma omp declare reduction(größte : int : omp_out = omp_in > omp_out ? omp_in : omp_out)

#line 1 "\351 \"$key\" @??/.cpp"
int main() {
  int größe[8], most = 0;
#pragma omp target parallel num_threads(8) map(from : größe) reduction(größte : most)
  most = größe[omp_get_thread_num()] = 2 * omp_get_thread_num();
  // CHECK: 6 14
  std::printf("%d %d\n", größe[3], most);
}
