// A template kernel whose two bodies use different variables, and a callee in
// another file that tests __GFX__.
// RUN: %gfxcxx -O2 -DOTHER -c %s -o %t.o
// RUN: %gfxcxx -O2 %s %t.o -o %t
// RUN: env GFX_HOST_JIT_WORK=0 %t | FileCheck %s --check-prefix=%if gpu %{GPU%} %else %{CPU%}
#include <cilk/cilk.h>
#include <cstdio>
#include <gfx_rt.h>

#ifdef __GFX__
#define EITHER(host, device) (device)
#else
#define EITHER(host, device) (host)
#endif

__declspec(target(gfx)) int other(int x);

#ifdef OTHER
int other(int x) { return x + EITHER(0, 1000); }
#else
struct Choices {
  int values[6];
  int get() const { return values[EITHER(0, 1)]; }
};

template <typename T>
__declspec(target(gfx_kernel)) void fill(T *a, Choices choices, short n, T *total) {
  T sum = 0, step = 2;
  cilk_for (int i = 0; i < n; i++)
    cilk_for (int j = 0; j < n; j++) {
      a[i * n + j] = other(choices.get());
      sum += EITHER(1, step);
    }
  *total = sum;
}

int main() {
  static int a[17];
  _GFX_share(a, sizeof a);
  _GFX_offload(fill<int>, a, Choices{{5, 6}}, 4, a + 16);
  _GFX_wait();
  _GFX_unshare(a);
  std::printf("%d %d\n", a[15], a[16]);
  // GPU: 1006 32
  // CPU: 5 16
}
#endif
