// Array notation is accepted, without warnings, wherever a statement or a call
// may stand.
// RUN: %clangxx %frontend -std=c++17 -Wall -Wextra -Wshadow -Wpedantic -Werror -fsyntax-only %s
// clang-format off
#include <cilk/cilk.h>
#include <vector>
#include <cmath>
#include <cstdio>
struct S { int n; float *p; unsigned b:3; S(float*q,int k): n((int)__sec_reduce_add(q[0:k])), p(q), b(1) {} void f() { p[0:n] = (float)b; } };
template <int N> void g(float (&a)[N], float (&b)[N]) { a[:] = b[0:N]; a[0:N] = std::sqrt(b[:]); }
template <class... T> void h(float *a, T... t) { a[0:4] = (t + ...); }
int G[4]; 
int add(int a,int b){return a+b;}
void k(int n, float *a, std::vector<float> &v, S s, unsigned long m, int **pp) {
  const int c = 4; float b[4], d[4]; g(b,d); h(a,1.f,2.f);
  auto l = [=](int q) { a[0:c] = a[4:c] + (float)q; a[0:n] = a[n:n]; return __sec_reduce_max(a[0:m]); }; l(1);
  auto l2 = [&](auto *z) { z[0:n] = z[n:n]; return __sec_reduce_min(z[0:n]); }; l2(a);
  v[0:m] = s.p[0:m] * (float)(s.b) + (a[0] + 1) * (n > 1 ? 2.f : 3.f);
  pp[0:n][0:c] = G[0] << 2; *pp[0:n] = -1; (*pp)[0:n] = (int)-a[0:n];
  G[:] = add(G[:], s.b) + (int)sizeof(int) + (int)sizeof G[0];
  do a[0:n] = 1; while (n--);
  for (int i = 0; i < __sec_reduce_add(G[:]); i++) G[:] -= 1;
  if constexpr (true) G[:] = 0; else G[:] = 1;
  try { G[:] = 1; } catch (...) { G[:] = 2; }
  cilk_for (int i = 0; i < n; i++) if (i) pp[i][0:n] = 1; else pp[i][0:n] = 2;
#pragma simd
  a[0:n] = 3;
#pragma ivdep
  a[0:n] = 3;
  bool f[4]; f[:] = G[:] > 0 && n; printf("%d\n", __sec_reduce_max(f[:]));
  S ss[2] = {s, s}; ss[:].n = 1; ss[:] = s; ss[:].f();
  G[:] = n > 1 ? add(1,2) : G[:];
}
