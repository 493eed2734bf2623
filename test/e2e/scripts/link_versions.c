// A GPU links the version of a callee that __GFX__ selects. The CPU runs the
// host's, also when the loop falls back after it has been linked.
//
// RUN: %gfxcc -Werror -O2 -DLIBRARY -c %s -o %t.o
// RUN: %gfxcc -Werror -O2 %s %t.o -o %t
// RUN: env -u GFX_CPU_BACKUP GFX_HOST_JIT_WORK=0 GFX_ZERO_COPY=0 %t \
// RUN:   | FileCheck %s %if gpu %{ -DFIRST=8 -DTHIRD=408 %} \
// RUN:                  %else %{ -DFIRST=4 -DTHIRD=44 %}
#include <cilk/cilk.h>
#include <stdio.h>

__declspec(target(gfx)) int side(void);
__declspec(target(gfx)) int follow(const int *const *pointers, int index);

#ifdef LIBRARY
int side(void) {
#ifdef __GFX__
  return 2;
#else
  return 1;
#endif
}
int follow(const int *const *pointers, int index) { return *pointers[index]; }
#else
static int here(void) {
#ifdef __GFX__
  return 100;
#else
  return 10;
#endif
}

int main(void) {
  int first = 0, second = 0, third = 0;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 4; i++)
    first += side();

  int ten = 10, twenty = 20;
  const int *pointers[] = {&ten, &twenty};
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 2; i++)
    second += side() * follow(pointers, i);

#pragma offload target(gfx)
  cilk_for (int i = 0; i < 4; i++)
    third += here() + side();
  // CHECK: first [[FIRST]] second 30 third [[THIRD]]{{$}}
  printf("first %d second %d third %d\n", first, second, third);
}
#endif
