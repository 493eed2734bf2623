// What clang -O2 makes of varied C compiles for every target, and gives valid
// SPIR-V 1.2 without extensions.
// REQUIRES: spirv-val
// DEFINE: %{part} =
// DEFINE: %{check} = %clang -O2 -fno-math-errno -fno-vectorize -S -emit-llvm \
// DEFINE:     -D%{part} %s -o - | \
// DEFINE:   sed -e 's/@body(/@gfx.body(/' -e '/^define/s/) [^()]*{$/) "gfx-rank"="1" {/' > %t.ll && \
// DEFINE:   %gfx-jit --target=spirv --emit=code %t.ll > %t.spv && \
// DEFINE:   spirv-val --target-env spv1.2 %t.spv && \
// DEFINE:   spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpExtension && \
// DEFINE:   %gfx-jit --target=host %t.ll > %t.o
// DEFINE: %{ptx} = %gfx-jit --target=sm_70 %t.ll --emit=code | FileCheck %s --check-prefix=PTX
// REDEFINE: %{part} = STRUCTS
// RUN: %{check} && %{ptx}
// REDEFINE: %{part} = POINTERS
// RUN: %{check} && %{ptx}
// REDEFINE: %{part} = BITS
// RUN: %{check} && %{ptx}
// REDEFINE: %{part} = WIDE
// RUN: %{check} && %{ptx}
// REDEFINE: %{part} = ATOMICS
// RUN: %{check} && %{ptx}
// REDEFINE: %{part} = MATH
// RUN: %{check}

// CHECK: OpEntryPoint Kernel {{.*}} "gfx_kernel"
// CHECK: ContractionOff
// PTX: .entry gfx_kernel

#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <string.h>

#ifdef STRUCTS
struct __attribute__((packed)) Packed { char c; int i; unsigned a : 3, b : 21; long w : 40; };
struct Big { double d[9]; short s; };
static const struct { char c; double d; } Table[] = {{1, 2}, {3, 4}, {5, 6}};
void body(long i, struct Packed *p, struct Big *b, float complex *z, int n) {
  p[i].b += p[i].a + p[i].i;
  p[i].w = p[i].w / n;
  struct Big local = {0};
  local.d[n] = Table[i % 3].d;
  local.s = Table[n].c;
  b[i] = local;
  memmove(b[i].d + 1, b[i].d, n);
  z[i] = z[i] + conjf(z[i + 1]) * 2.0f;
  switch (p[i].c & 7) {
  case 0: p[i].i = 11; break;
  case 1: p[i].i = 7; break;
  case 2: p[i].i = -3; break;
  case 5: p[i].i = 90; break;
  default: p[i].i = 1;
  }
}
#endif

#ifdef POINTERS
struct Node { struct Node *next; int value; };
static const int Primes[] = {2, 3, 5, 7};
void body(long i, int *a, int *b, struct Node *list, const char *text, int n) {
  int local[4] = {n, n + 1, a[0], a[1]};
  const int *from = i & 1 ? local : i & 2 ? Primes : b;
  int sum = from[n & 3];
  for (int *p = a, *end = a + n; p != end; ++p)
    sum += *p;
  for (struct Node *node = list; node; node = node->next)
    sum += node->value;
  const char *end = text;
  while (*end > ' ')
    ++end;
  list[i].next = list + n;
  (sum > 0 ? a : b)[i] = sum + (end - text);
}
#endif

#ifdef BITS
void body(long i, unsigned *u, long *l, unsigned char *c, _Bool *flags, float *f) {
  unsigned x = u[i];
  long y = l[i], product;
  u[i] = __builtin_popcount(x) + __builtin_clz(x) + __builtin_ctzl(y) +
         __builtin_bswap32(x) + __builtin_bitreverse8(c[i]) +
         __builtin_rotateleft32(x, c[i]) + (x > 5) - (x < 5);
  flags[i] ^= __builtin_mul_overflow(y, l[0], &product);
  l[i] = product < 0 ? -product : product;
  c[i] = __builtin_elementwise_add_sat(c[i], c[0]);
  f[i] = isnormal(f[i]) + isnan(f[0]) + (flags[0] < flags[1]) + signbit(f[1]);
}
#endif

#ifdef WIDE
typedef float float4 __attribute__((vector_size(16)));
void body(long i, long *l, __int128 *w, float4 *v, int n) {
  long sum = 0;
  for (long k = 0; k < i; k++)
    sum += k * k;
  w[i] = w[i] < w[0] ? w[i] * sum : (w[0] - sum) >> n;
  l[i] = ((unsigned __int128)(unsigned long)l[i] * 0x9e3779b97f4a7c15) >> 64;
#if __has_builtin(__builtin_elementwise_maximum)
  v[i] = __builtin_elementwise_maximum(v[i], __builtin_shufflevector(v[0], v[1], 0, 5, 2, 7));
#else
  v[i] = __builtin_elementwise_max(v[i], __builtin_shufflevector(v[0], v[1], 0, 5, 2, 7));
#endif
}
#endif

#ifdef ATOMICS
void body(long i, int *n, long *l, char *c, short *s, float *f, double *d) {
  __atomic_fetch_add(n, 1, __ATOMIC_RELAXED);
  __atomic_fetch_nand(n + 1, i, __ATOMIC_ACQ_REL);
  __atomic_fetch_max(l, i, __ATOMIC_SEQ_CST);
  __atomic_fetch_add(c + i, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(f, f[i], __ATOMIC_RELAXED);
  __atomic_fetch_min(d, 1.0 * i, __ATOMIC_RELAXED);
  short expected = 0;
  if (__atomic_compare_exchange_n(s, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    __atomic_store_n(n + 2, __atomic_load_n(l + 1, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
#endif

#ifdef MATH
#define ALL(T, S, x)                                                           \
  do {                                                                         \
    int e, q;                                                                  \
    T v = x[i], w = x[0], whole;                                               \
    sincos##S(w, x + 1, x + 2);                                                \
    x[i] = acos##S(v) + asin##S(v) + atan##S(v) + atan2##S(v, w) + cos##S(v) + \
           sin##S(v) + tan##S(v) + acosh##S(v) + asinh##S(v) + atanh##S(v) +   \
           cosh##S(v) + sinh##S(v) + tanh##S(v) + exp##S(v) + exp2##S(v) +     \
           exp10##S(v) + expm1##S(v) + log##S(v) + log2##S(v) + log10##S(v) +  \
           log1p##S(v) + logb##S(v) + ilogb##S(v) + ldexp##S(v, i) +           \
           scalbn##S(w, i) + scalbln##S(v, i) + frexp##S(v, &e) +              \
           modf##S(v, &whole) + cbrt##S(v) + hypot##S(v, w) + pow##S(v, w) +   \
           erf##S(v) + erfc##S(v) + lgamma##S(v) + tgamma##S(v) +              \
           fmod##S(v, w) + fdim##S(v, w) + remainder##S(v, w) +                \
           remquo##S(v, w, &q) + nextafter##S(v, w) + sqrt##S(v) +             \
           fabs##S(v) + fma##S(v, w, v) + fmin##S(v, w) + fmax##S(v, w) +      \
           copysign##S(v, w) + floor##S(v) + ceil##S(v) + trunc##S(v) +        \
           round##S(v) + rint##S(v) + nearbyint##S(v) + lrint##S(v) +          \
           llround##S(v) + __builtin_powi##S(v, i);                            \
    x[3] = e + q + whole;                                                      \
  } while (0)
void body(long i, float *f, double *d) {
  ALL(float, f, f);
  ALL(double, , d);
}
#endif
