// A negative length stops the program with an error that names the array.
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: %S/../Inputs/status.sh %t | FileCheck %s
#include <cilk/cilk.h>

int main(int argc, char **argv) {
  int storage[8], *samples = storage;
  // CHECK: negative_length.c:{{.*}}samples
  // CHECK: status 1{{$}}
#pragma offload target(gfx) out(samples : length(-argc))
  cilk_for (int i = 0; i < 8; i++)
    samples[i] = i;
}
