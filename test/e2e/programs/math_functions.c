// Every function and macro of <math.h>, in float and in double.
#define _GNU_SOURCE
#include "check.h"
#include <math.h>

enum { N = 8, RESULTS = 72 };

// `x` lies between 0 and 1, and `y` above 1.
#define DEFINE(name, T, F)                                                     \
  static void name(T *out, T x, T y, int n) {                                  \
    int exponent, quotient;                                                    \
    T whole, sine, cosine;                                                     \
    sincos##F(y, &sine, &cosine);                                              \
    T fraction = frexp##F(y, &exponent), part = modf##F(y, &whole);            \
    T rest = remquo##F(y, (T)0.75, &quotient);                                 \
    T all[RESULTS] = {                                                         \
        acos##F(x), asin##F(x), atan##F(y), atan2##F(x, y), cos##F(x),         \
        sin##F(x), tan##F(x), acosh##F(y), asinh##F(y), atanh##F(x),           \
        cosh##F(x), sinh##F(x), tanh##F(x), exp##F(x), exp2##F(x),             \
        exp10##F(x), expm1##F(x), log##F(y), log2##F(y), log10##F(y),          \
        log1p##F(x), logb##F(y), ilogb##F(y), ldexp##F(x, n), scalbn##F(y, n), \
        scalbln##F(x, n), cbrt##F(y), fabs##F(x - y), hypot##F(x, y),          \
        pow##F(y, x), pow##F(y, n), sqrt##F(y), erf##F(x), erfc##F(x),         \
        lgamma##F(y), tgamma##F(y), ceil##F(y), floor##F(y), nearbyint##F(y),  \
        rint##F(y), lrint##F(y), llrint##F(y), round##F(y), lround##F(y),      \
        llround##F(y), trunc##F(y), fmod##F(y, x), remainder##F(y, x),         \
        copysign##F(x, 3 - y), nextafter##F(x, y), fdim##F(y, 3),              \
        fmax##F(y, 3), fmin##F(y, 3), fma##F(x, y, x), sine, cosine, fraction, \
        exponent, part, whole, rest, quotient % 8, !!signbit(3 - y),           \
        isgreater(y, 3), islessequal(y, 3), islessgreater(y, 3)};              \
    memcpy(out, all, sizeof all);                                              \
  }

DEFINE(in_float, float, f)
DEFINE(in_double, double, )

#if __FINITE_MATH_ONLY__
#define CLASSIFY(x) 0
#else
#define CLASSIFY(x)                                                            \
  (fpclassify(x) + 8 * !!isnan(x) + 16 * !!isinf(x) + 32 * !!isfinite(x) +     \
   64 * !!isnormal(x) + 128 * !!signbit(x) + 256 * isunordered(x, nan("")) +   \
   512 * isunordered(x, 1))
#endif

static const uint64_t special[N] = {
    0,          1,       1UL << 63,  0x7ffUL << 52,
    0xfffUL << 52, ~0UL >> 1, 0x3ffUL << 52, 0x370UL << 52};

static int classify(int i) {
  double x;
  memcpy(&x, &special[i], sizeof x);
  return CLASSIFY(x) + 1024 * CLASSIFY((float)x);
}

int main(void) {
  float singles[N][RESULTS], single[RESULTS];
  double doubles[N][RESULTS], expected[RESULTS];
  int classes[N];
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    in_float(singles[i], (2 * i + 3) / 32.0f, 1.109375f + i * 0.625f, i - 3);
    in_double(doubles[i], (2 * i + 3) / 32.0, 1.109375 + i * 0.625, i - 3);
    classes[i] = classify(i);
  }
  for (int i = 0; i < N; i++) {
    in_float(single, (2 * i + 3) / 32.0f, 1.109375f + i * 0.625f, i - 3);
    in_double(expected, (2 * i + 3) / 32.0, 1.109375 + i * 0.625, i - 3);
    for (int k = 0; k < RESULTS; k++) {
      printf("%d, %d: ", i, k);
      expect_near("float", singles[i][k], single[k], 1e-5);
      expect_near("double", doubles[i][k], expected[k], 1e-13);
    }
    expect_near("class", classes[i], classify(i), 0);
  }
}
