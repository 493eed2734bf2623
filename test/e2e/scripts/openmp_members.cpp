// A map of one member does not hide its neighbours, and a callee that is only
// declared may be marked in its own file.
// RUN: %gfxcxx -O2 -qopenmp-offload=gfx -DOTHER -c %s -o %t.o
// RUN: %gfxcxx -O2 -Werror -qopenmp-offload=gfx %s %t.o -o %t
// RUN: env GFX_ZERO_COPY=0 %t 2>%t.log | FileCheck %s
// CHECK: 2 0 6
#include <cstdio>

int triple(int x);

#ifdef OTHER
#pragma omp declare target
int triple(int x) { return 3 * x; }
#pragma omp end declare target
#else
struct Counters {
  void bump() {
#pragma omp target map(this->items[0 : 100])
    for (int i = 0; i < used; i++)
      items[i]++;
#pragma omp target
    for (int i = 0; i < used; i++)
      items[i]++;
  }

  int items[100] = {}, used = 90;
};

int main() {
  auto *all = new Counters;
  all->bump();
  int last = all->items[89];
#pragma omp target map(last)
  last = triple(last);
  std::printf("%d %d %d\n", all->items[89], all->items[90], last);
}
#endif
