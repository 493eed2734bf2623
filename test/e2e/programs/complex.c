// Complex arithmetic gives the host's bits, and <complex.h> its values, zeros,
// infinities and overflow included.
// E2E: -fno-fast-math
#include "check.h"
#include <complex.h>
#include <math.h>

enum { PARTS = 12, N = PARTS * PARTS, FUNCTIONS = 13 };

#define APPLY(out, z, f)                                                       \
  (out)[0] = cabs##f(z), (out)[1] = carg##f(z), (out)[2] = conj##f(z),         \
  (out)[3] = cproj##f(z), (out)[4] = cexp##f(z), (out)[5] = clog##f(z),        \
  (out)[6] = csqrt##f(z), (out)[7] = csin##f(z), (out)[8] = ccos##f(z),        \
  (out)[9] = csinh##f(z), (out)[10] = ccosh##f(z), (out)[11] = ctanh##f(z),    \
  (out)[12] = ctan##f(z)

static int is_close(double actual, double expected, double tolerance) {
  if (isnan(expected))
    return isnan(actual);
  // The standard leaves the signs of some special values open.
  if (isinf(expected))
    return isinf(actual);
  return fabs(actual - expected) <= tolerance * fabs(expected) + 1e-37;
}

static void compare(int function, double complex z, double complex actual,
                    double complex expected, double tolerance) {
  if (!is_close(creal(actual), creal(expected), tolerance) ||
      !is_close(cimag(actual), cimag(expected), tolerance))
    printf("WRONG: function %d of %g%+gi is %g%+gi, not %g%+gi\n", function,
           creal(z), cimag(z), creal(actual), cimag(actual), creal(expected),
           cimag(expected));
}

static void show(double complex z) {
  printf(" %a %a", isnan(creal(z)) ? NAN : creal(z),
         isnan(cimag(z)) ? NAN : cimag(z));
}

static double complex z[N], products[N][N][2], results[N][FUNCTIONS];
static float complex zf[N], productsf[N][N][2], resultsf[N][FUNCTIONS];

int main(void) {
  const double parts[PARTS] = {0,    -0.0,  0.9,    -0.3,     2.7,       -89,
                               710,  1e308, 3e-310, INFINITY, -INFINITY, NAN};
  const float partsf[PARTS] = {0,    -0.0f, 0.9f,   -0.3f,    2.7f,      -89,
                               1e-9, 3e38f, 3e-40f, INFINITY, -INFINITY, NAN};
  for (int i = 0; i < N; i++) {
    z[i] = __builtin_complex(parts[i / PARTS], parts[i % PARTS]);
    zf[i] = __builtin_complex(partsf[i / PARTS], partsf[i % PARTS]);
  }

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      products[i][j][0] = z[i] * z[j];
      products[i][j][1] = z[i] / z[j];
      productsf[i][j][0] = zf[i] * zf[j];
      productsf[i][j][1] = zf[i] / zf[j];
    }
    APPLY(results[i], z[i], );
    APPLY(resultsf[i], zf[i], f);
  }

  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      printf("%d %d:", i, j);
      for (int k = 0; k < 2; k++)
        show(products[i][j][k]), show(productsf[i][j][k]);
      printf("\n");
    }
    double complex expected[FUNCTIONS];
    float complex expectedf[FUNCTIONS];
    APPLY(expected, z[i], );
    APPLY(expectedf, zf[i], f);
    for (int k = 0; k < FUNCTIONS; k++) {
      compare(k, z[i], results[i][k], expected[k], 1e-13);
      compare(k, zf[i], resultsf[i][k], expectedf[k], 1e-5);
    }
  }
}
