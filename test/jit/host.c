// Host code covers exactly its box, adds to its accumulator, and is vectorised.
// RUN: %gfx-jit --target=host %S/Inputs/dot.ll --emit=code > %t.o
// RUN: %clang -I%include %s -ldl -o %t
// RUN: %t %lib/libgfxorc.so %t.o | FileCheck %s
// CHECK: garbage: {{.+}}
// CHECK: unknown: {{.*}}nothing
// CHECK: sum: 10090

// RUN: %gfx-jit --target=host %S/Inputs/dot.ll --ir-after=optimize | FileCheck %s --check-prefix=VECTOR
// RUN: %gfx-jit --target=host %S/Inputs/triad.ll --ir-after=optimize \
// RUN:   | FileCheck %s --check-prefix=VECTOR --implicit-check-not=reassoc --implicit-check-not=memcheck
// VECTOR: load <{{[0-9]+}} x double>

#include <dlfcn.h>
#include <gfx/abi.h>
#include <stdio.h>

static char object[1 << 20];

int main(int argc, char **argv) {
  void *(*load)(const void *, size_t, const char *, char *, size_t) =
      dlsym(dlopen(argv[1], RTLD_NOW), "gfxOrcLoad");
  size_t size = fread(object, 1, sizeof object, fopen(argv[2], "rb"));
  char error[256];
  if (!load("not an object", 13, GFX_KERNEL_NAME, error, sizeof error))
    printf("garbage: %s\n", error);
  if (!load(object, size, "nothing", error, sizeof error))
    printf("unknown: %s\n", error);
  GfxHostKernel *kernel = load(object, size, GFX_KERNEL_NAME, error, sizeof error);

  double a[200], b[200], sum = 10;
  for (int i = 0; i < 200; i++)
    a[i] = i, b[i] = 2;
  uint64_t params[] = {(uint64_t)a, (uint64_t)b, (uint64_t)&sum}, begin = 5, end = 101;
  kernel(params, &begin, &end);
  printf("sum: %g\n", sum);
}
