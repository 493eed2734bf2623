// Constructors, members and instances of templates link too, from a loop that
// would have to unwind. A weak definition gives way to a strong one.
//
// RUN: %gfxcxx -Werror -O2 -DLIBRARY -c %s -o %t.library.o
// RUN: %gfxcxx -Werror -O2 -DOVERRIDE -c %s -o %t.override.o
// RUN: %gfxcxx -Werror -O0 -g %s %t.library.o %t.override.o -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend
#include <cilk/cilk.h>
#include <stdio.h>

struct Line {
  __declspec(target(gfx)) Line(int Slope, int Offset);
  __declspec(target(gfx)) ~Line();
  __declspec(target(gfx)) int at(int X) const;
  int Slope, Offset;
};
template <typename T> __declspec(target(gfx)) T twice(T X);
__declspec(target(gfx)) int version();
__declspec(target(gfx)) int triangle(int N);

#if defined(LIBRARY)
Line::Line(int Slope, int Offset) : Slope(Slope), Offset(Offset) {}
Line::~Line() {}
int Line::at(int X) const { return Slope * X + Offset; }
template <typename T> T twice(T X) { return X + X; }
template int twice(int);
__attribute__((weak)) int version() { return 1; }
int triangle(int N) {
  int Sum = 0;
  cilk_for (int I = 0; I <= N; I++)
    Sum += I;
  return Sum;
}
#elif defined(OVERRIDE)
int version() { return 2; }
#else
int main() {
  Line Outer(3, 1);
  int Out[8];
#pragma offload target(gfx)
  cilk_for (int I = 0; I < 8; I++) {
    Line Inner(I, Outer.Slope);
    Out[I] = twice(Inner.at(Outer.at(I))) + 1000 * version() + triangle(I);
  }
  // CHECK: link_cxx.cpp:[[#@LINE-4]]: device=[[DEVICE]]{{.*}} code=jit
  // CHECK: 2006 2015 2342
  printf("%d %d %d\n", Out[0], Out[1], Out[7]);
}
#endif
