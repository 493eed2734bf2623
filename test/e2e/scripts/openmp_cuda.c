// Another user of CUDA works on the memory that OpenMP's addresses name.
// E2E: cuda
//
// RUN: %gfxcc -O2 -w -qopenmp-offload=gfx %s -o %t
// RUN: %t 2>%t.log
#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <omp.h>

#define CU(name, ...) assert(((int (*)())dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))(__VA_ARGS__) == 0)

enum { N = 1000 };

int main(void) {
  int v[N] = {0}, *p = v, *d = omp_target_alloc(sizeof v, 0);
  void *context = 0;
  CU("cuDevicePrimaryCtxRetain", &context, 0);
  CU("cuCtxSetCurrent", context);
  CU("cuMemsetD32_v2", d, 5, (size_t)N);
  CU("cuCtxSynchronize", 0);
#pragma omp target data map(p[ : N])
  for (int round = 0; round < 3; round++) {
#pragma omp target teams loop is_device_ptr(d) nowait
    for (int i = 0; i < N; i++)
      d[i] += p[i] + i;
#pragma omp target data use_device_ptr(p)
    CU("cuMemcpyDtoD_v2", p, d, sizeof v);
    CU("cuCtxSynchronize", 0);
#pragma omp target update from(p[ : N])
  }
  assert(v[0] == 20 && v[N - 1] == 20 + 7 * (N - 1));
}
