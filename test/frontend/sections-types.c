// Casts, compound literals and qualified types around sections, in old and new C.
// RUN: %clang %frontend -std=c99 -Wall -Wextra -Wshadow -Wpedantic -Werror -fsyntax-only %s
// RUN: %clang %frontend -std=gnu89 -Werror -fsyntax-only %s
// RUN: %clang %frontend -std=c23 -Werror -fsyntax-only %s
// clang-format off
typedef struct {int x,y;} P; typedef float real;
int f(void); enum E {A,B};
void k(int n, real *a, P *p, double (*m)[n], const volatile int *q, _Complex double *z, enum E *e) {
  real s; p[0:n] = (P){q[0:n], f()}; p[0:n] = (P){.x = q[0:n], .y = q[1]}; p[0:n] = p[n];
  m[0:n][:] = (real)*q * (real)(a[1]); a[0:n] = (real) - a[1];
  s = (real)__sec_reduce_add(m[0:n][:]) + (real)__sec_reduce_min(q[0:n]); a[0:n] = s;
  z[0] = __sec_reduce_mul(z[0:n]); e[0] = __sec_reduce_max(e[0:n]);
}
