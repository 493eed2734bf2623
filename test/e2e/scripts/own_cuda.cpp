// A program that uses CUDA itself keeps its context, memory and stream.
// E2E: cuda
//
// RUN: %gfxcxx -O2 -w %s -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: %t primary 2>&1 | FileCheck %s
// CHECK: device=cuda
#include "../Inputs/processes/add.h"
#include <dlfcn.h>

template <typename... Types> static void cu(const char *name, Types... values) {
  static void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  auto *function = (int (*)(Types...))dlsym(driver, name);
  REQUIRE(function && function(values...) == 0);
}

static void requireCurrent(void *wanted) {
  void *current = &current;
  cu("cuCtxGetCurrent", &current);
  REQUIRE(current == wanted);
}

int main(int argc, char **) {
  limitTime();
  const bool primary = argc > 1;
  int device = 0;
  void *context = nullptr, *stream = nullptr, *memory = nullptr;
  cu("cuInit", 0);
  cu("cuDeviceGet", &device, 0);
  if (primary) {
    cu("cuDevicePrimaryCtxRetain", &context, device);
    cu("cuCtxSetCurrent", context);
  } else {
    cu("cuCtxCreate_v2", &context, 0, device);
  }

  static Numbers own, copy;
  cu("cuStreamCreate", &stream, 0);
  cu("cuMemAlloc_v2", &memory, sizeof own);
  cu("cuMemHostRegister_v2", &own, sizeof own, 0);
  add(own.values, 4);
  requireCurrent(context);
  cu("cuMemcpyHtoDAsync_v2", memory, &own, sizeof own, stream);
  checkLoops();
  checkQueue();
  requireCurrent(context);
  cu("cuStreamSynchronize", stream);
  cu("cuMemcpyDtoH_v2", &copy, memory, sizeof copy);
  REQUIRE(copy.areAll(4));

  // Loops outlast the program's context, and leave none current.
  cu("cuMemHostUnregister", &own);
  cu("cuCtxSetCurrent", (void *)nullptr);
  if (primary)
    cu("cuDevicePrimaryCtxRelease_v2", device);
  else
    cu("cuCtxDestroy_v2", context);
  checkLoops();
  requireCurrent(nullptr);
}
