// The wrappers serve as a compiler, from anywhere, with no unused arguments.
// RUN: rm -rf %t && mkdir %t && cd %t && ln -s %gfxcc cc
// RUN: ./cc -Werror -qoffload -fcilkplus -c %s -o offload.o
// RUN: ./cc -Werror offload.o -o offload && ./offload | FileCheck %s --check-prefix=ON
// RUN: ./cc -Werror -qno-offload -save-temps %s -o host
// RUN: env GFX_CPU_BACKUP=0 ./host | FileCheck %s --check-prefix=OFF
// RUN: %gfxcxx -Werror -qopenmp -E -x c++ %s -o - | FileCheck %s --check-prefix=TEXT
// RUN: ./cc -v 2>&1 | FileCheck %s --check-prefix=VERSION
// ON: offload 6
// OFF: host 6
// TEXT: "offload %d\n"
// VERSION: clang version
#include <cilk/cilk.h>
#include <stdio.h>

int main(void) {
  int a[4];
#pragma offload target(gfx) out(a)
  cilk_for (int i = 0; i < 4; i++)
    a[i] = 2 * i;
#ifdef __INTEL_OFFLOAD
  printf("offload %d\n", a[3]);
#else
  printf("host %d\n", a[3]);
#endif
}
