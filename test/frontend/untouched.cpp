// A file that does not use the dialect compiles to the same IR.
// RUN: %clangxx -S -emit-llvm %s -o %t.plain
// RUN: %clangxx %frontend -S -emit-llvm %s -o %t.rewritten
// RUN: diff %t.plain %t.rewritten
#include <functional>
#include <mutex>

int(twice)(__attribute__((unused)) int(x), int(y) __attribute__((unused)));

__attribute__((target("avx2"))) int sum(std::function<int()> f, int simd) {
  std::mutex m;
  std::lock_guard<std::mutex> lock(m);
  int(local)(int(a) __attribute__((unused)), __attribute__((unused)) int b);
#pragma unroll 4
#pragma clang loop vectorize(disable)
  for (int offload = 0; offload < 8; offload++)
    simd += f.target<int (*)()>() != nullptr;
  return simd;
}
