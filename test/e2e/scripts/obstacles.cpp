// What no GPU can do keeps a loop on the host, with a warning at the loop, a note
// at the cause, and the right answer.
//
// RUN: %gfxcxx -O0 -g -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s
// RUN: %gfxcxx -O2 -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s
// RUN: %clangxx -I%include %s -o %t.serial
// RUN: %t.serial > %t.expected
// RUN: env GFX_CPU_BACKUP=1 %t | diff %t.expected -
#include <cilk/cilk.h>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

struct Shape {
  virtual int sides() const { return 4; }
};

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int out[8];

void run(const Shape &shape, int (*function)(int), const char *text, FILE *file) {
  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it calls 'fibonacci(int)', which is recursive
  // CHECK-NEXT: obstacles.cpp:19:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    out[i] += fibonacci(i);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it may throw an exception
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    try {
      throw i;
    } catch (int) {
    }

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it makes a virtual or indirect call
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+3]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    out[i] += shape.sides();

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it makes a virtual or indirect call
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+3]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    out[i] += function(i);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it allocates or frees memory
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+3]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    out[i] += std::vector<int>(i % 4 + 1, i).back();

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it uses an I/O stream
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (out[i] < 0)
      std::cout << i << std::endl;

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it uses 'long double'
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+3]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    out[i] += out[i] * 1.1L;

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it has inline assembly
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+3]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    asm("incl %0" : "+r"(out[i]));

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it prints a string that is not a constant
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (i == 1)
      printf("%s\n", text);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it prints with a format that is not a constant
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (i == 1)
      printf(text, i);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it prints with a conversion that only the host has
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (i == 1)
      printf("%n", &out[i]);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it prints to a stream other than stdout or stderr
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (i == 1)
      fputs("text", file);

  // CHECK: :[[#@LINE+3]]:{{.*}} stays on the host: it uses the result of 'printf'
  // CHECK-NEXT: obstacles.cpp:[[#@LINE+4]]:{{.*}} note:
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    if (i == 1)
      out[i] += printf("%d\n", i);
}

int main() {
  run(Shape(), fibonacci, "text", stdout);
  for (int value : out)
    printf("%d\n", value);
}
