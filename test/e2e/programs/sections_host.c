// Array statements and reductions in host code.
// E2E: -fno-finite-math-only host
// clang-format off
#include "twin.h"
#include <limits.h>
#include <math.h>

static int a[24], b[24], order[8] = {3, 1, 3, 7, 0, 2, 2, 5}, m[4][6], calls;
static int next(int value) { calls++; return value; }
static int *base(void) { calls++; return a; }
static int twice(int x) { return 2 * x; }
#define ALL 0:n

static void shapes(int n) {
  TWIN((a[0:n] = 1;), (EACH(i, n) a[i] = 1;)) SHOW(a);
  TWIN((a[1:n:2] += b[20:n:-2];), (EACH(i, n) a[1 + 2 * i] += b[20 - 2 * i];))
  TWIN((a[ALL]++; --a[:n];), (;)) SHOW(a);
  TWIN((a[0:-n] = 9; a[0:0] = 9;), (;)) SHOW(a);
  TWIN((a[:] = -b[:] * (int)2.5;), (EACH(i, 24) a[i] = -b[i] * 2;)) SHOW(a);
  TWIN((m[:][:] = __sec_implicit_index(0) * 10 + __sec_implicit_index(1);),
       (EACH(i, 4) EACH(j, 6) m[i][j] = i * 10 + j;))
  TWIN((m[:][2] = m[1][1:4] > 12 ? 7 : 7;), (EACH(i, 4) m[i][2] = 7;)) SHOW(m);
  TWIN((a[0:8] = b[order[:]];), (EACH(i, 8) a[i] = b[order[i]];)) SHOW(a);
  TWIN((a[order[:]] += b[0:8];), (EACH(i, 8) a[order[i]] += b[i];)) SHOW(a);
  TWIN((a[0:2] = 4, b[0:3] = twice(a[8:3]);),
       (a[0] = a[1] = 4; EACH(i, 3) b[i] = twice(a[8 + i]);)) SHOW(b);
  int vla[n][n + 1];
  TWIN((vla[:][:] = n;), (EACH(i, n) EACH(j, n + 1) vla[i][j] = n;)) SHOW(vla);
  struct { int x, list[3]; unsigned bits : 3; } p[4] = {{0, {0}, 5}}, *q = p;
  TWIN((p[:].x = b[0:4]; p[1:2].list[:] = 8; (*q++).list[:] = p[0].bits - 6 < 0;),
       (EACH(i, 4) p[i].x = b[i]; EACH(j, 3) p[1].list[j] = p[2].list[j] = 8;
        EACH(j, 3) p[0].list[j] = 1; q++;))
  SHOW(p[0].list); SHOW(p[2].list); SHOW(p[3].x);
  TWIN((printf("%d %d\n", b[0:3], (int)(q - p));),
       (EACH(i, 3) printf("%d 1\n", b[i]);))
}

static void once(int n, const int *null) {
  int k = 3;
  TWIN((base()[next(1):next(n):next(2)] = next(5) + b[0:n] * k++;),
       (calls += 5; EACH(i, n) a[1 + 2 * i] = 5 + b[i] * 3; k++;))
  TWIN((a[0:n] += a[0];), (int t = a[0]; EACH(i, n) a[i] += t;))
  TWIN((a[0:n] += null ? twice(*null) + b[0:n] : next(1);),
       (calls++; EACH(i, n) a[i] += null ? 0 : 1;))
  printf("%d %d\n", calls, k); SHOW(a);
}

static void conditions(int n) {
  TWIN((if (b[:] > 50) a[:] = 1; else if (b[:] < 0) { a[:] = 2; calls++; } else a[:] = 3;),
       (EACH(i, 24) { a[i] = b[i] > 50 ? 1 : b[i] < 0 ? 2 : 3; calls += b[i] < 0; }))
  printf("%d\n", calls); SHOW(a);
  TWIN((if (n < 0) a[:] = 0; else switch (n) { case 8: again: a[0:2] += 1; }
        if (a[0] < 6) goto again;),
       (do a[0]++, a[1]++; while (a[0] < 6 && n);)) SHOW(a);
}

static void reductions(int n) {
  int v[6] = {4, -2, 9, 9, -2, 3};
  float f[3] = {1.5f, -2, 0};
  unsigned char u[2] = {200, 100};
  (void)v, (void)f, (void)u, (void)n;
  printf("%d %d %d %d %ld %ld\n", TWIN(
      (__sec_reduce_add(v[:]), __sec_reduce_mul(v[0:3]), __sec_reduce_min(v[:]),
       __sec_reduce_max(v[:]), __sec_reduce_min_ind(v[:]), __sec_reduce_max_ind(v[1:5])),
      (21, -72, -2, 9, 1L, 1L)));
  printf("%d %d %d %d\n", TWIN(
      (__sec_reduce_all_zero(f[:]), __sec_reduce_all_nonzero(f[0:2]),
       __sec_reduce_any_zero(f[:]), __sec_reduce_any_nonzero(f[2:1])), (0, 1, 1, 0)));
  printf("%d %d %d %d %g %d %d\n", TWIN(
      (__sec_reduce_add(v[0:n]), __sec_reduce_mul(v[0:n]), __sec_reduce_min(v[0:n]),
       __sec_reduce_max(v[0:n]), __sec_reduce_max(f[0:n]), __sec_reduce_min(u[0:n]),
       __sec_reduce_max(u[0:n])), (0, 1, INT_MAX, INT_MIN, -INFINITY, 255, 0)));
  printf("%d %g %d %d\n", TWIN(
      (__sec_reduce_add(v[:] > __sec_reduce_min(v[:])), __sec_reduce_add(f[:] * 0.5),
       __sec_reduce_add(u[:]), __sec_reduce_max(m[:][:])), (4, -0.25, 44, 35)));
  TWIN((while (__sec_reduce_any_nonzero(v[:] > 0)) v[:] -= __sec_reduce_max(v[:]);),
       (EACH(i, 6) v[i] -= 9;)) SHOW(v);
}

int main(void) {
  FILL(b, 24);
  shapes(8);
  once(8, NULL);
  conditions(8);
  reductions(0);
}
