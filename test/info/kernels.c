// gfx-info finds kernels in every kind of binary, and refuses damaged ones.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %gfxcc -O2 -fPIC -c %s -o k.o
// RUN: %gfxcc k.o -o program && %gfxcc -shared k.o -o k.so
// RUN: echo text > notes && llvm-ar rc k.a k.o notes
// RUN: %gfx-info k.o | FileCheck %s
// RUN: %gfx-info program | FileCheck %s
// RUN: %gfx-info k.so | FileCheck %s
// RUN: %gfx-info k.a | FileCheck %s --check-prefixes=CHECK,MEMBER
// CHECK: 1 kernel{{$}}
// CHECK-NEXT: kernel 1: {{.*}}kernels.c:
// MEMBER-NEXT: member k.o
// CHECK-NEXT: rank 1
// CHECK-NEXT: parameters
// CHECK-DAG: pointer (in)
// CHECK-DAG: pointer (out)
// CHECK: needs fp64
// CHECK-NEXT: code bitcode ({{[0-9]+}} bytes), SPIR-V
//
// RUN: %gfx-info --extract=out k.a program
// RUN: spirv-val out/1-kernels.c-*.spv && cmp out/1-*.spv out/2-*.spv
//
// RUN: head -c 2000 k.o > cut.o && head -c 2000 k.a > cut.a
// RUN: head -c 30 k.a > header.a && head -c 20 k.o > header.o
// RUN: env LC_ALL=C sed s/GFXIMAGE/GFXIMAGO/ k.o > magic.o
// RUN: llvm-ar rcT thin.a k.o
// RUN: not %gfx-info cut.o cut.a header.a header.o magic.o thin.a notes out \
// RUN:   absent 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: cut.o: it is damaged
// BAD: cut.a: member k.o: it is damaged
// BAD: header.a: it is damaged
// BAD: header.o: it is damaged
// BAD: magic.o: {{.*}}wrong magic number
// BAD: thin.a: it is a thin archive
// BAD: notes: it is not an executable
// BAD: out: it is not a regular file
// BAD: absent: No such file
//
// RUN: not %gfx-info --extract=notes k.o 2>&1 | grep "cannot create notes"
// RUN: not %gfx-info --large 2>&1 | grep "needs --self-test"
// RUN: %gfx-info --help | grep usage:
// RUN: %gfx-info --version | grep "^gfx-info [0-9]"
#include <cilk/cilk.h>

double from[100], to[100];

int main(void) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    to[i] = from[i] / 3;
}
