// The standard library's own checks stay in a kernel, and UBSan's leave it.
// E2E: pocl
//
// RUN: %gfxcxx -std=c++20 -O2 -Werror -D_GLIBCXX_ASSERTIONS -fsanitize=undefined %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s
// RUN: not --crash env GFX_ZERO_COPY=0 %t short 2>&1 | FileCheck %s --check-prefix=SHORT
// CHECK: device=opencl
// CHECK: 14850
// SHORT: Assertion '__n < this->size()' failed
#include <cilk/cilk.h>
#include <cstdio>
#include <numeric>
#include <vector>

int main(int argc, char **) {
  std::vector<int> from(100), to(100);
  std::iota(from.begin(), from.end(), 0);
  to.resize(101 - argc);
#pragma offload target(gfx)
  cilk_for (size_t i = 0; i < from.size(); i++)
    to[i] = 3 * from[i];
  std::printf("%d\n", std::accumulate(to.begin(), to.end(), 0));
}
