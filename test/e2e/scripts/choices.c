// if(0) is a choice, which GFX_CPU_BACKUP=0 allows. A `mandatory` loop that
// cannot be offloaded stops the program whatever GFX_CPU_BACKUP says.
// E2E: gpu
//
// RUN: %gfxcc -O2 -w %s -o %t
// RUN: %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: env -u GFX_CPU_BACKUP -u GFX_LOG_OFFLOAD %S/../Inputs/status.sh %t stop \
// RUN:   | FileCheck %s --check-prefix=STOP --implicit-check-not=iteration
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int sum = 0;
  for (int wanted = 0; wanted < 2; wanted++) {
#pragma offload target(gfx) if(wanted)
    cilk_for (int i = 0; i < 100; i++)
      sum += i;
    // CHECK: choices.c:[[#@LINE-2]]: device=cpu
    // CHECK: choices.c:[[#@LINE-3]]: device=[[DEVICE]]
  }
  // CHECK: sum 9900
  printf("sum %d\n", sum);

  if (argc > 1) {
#pragma offload target(gfx) mandatory
    cilk_for (int i = 0; i < 4; i++)
      printf("iteration %d\n", rand());
    // STOP: choices.c:[[#@LINE-2]]
    // STOP: status 1{{$}}
  }
}
