// Basic arithmetic and conversions give the same bits on every device.
// E2E: -fno-fast-math
#include "check.h"
#include <math.h>

enum { N = 500 };

int main(void) {
  static float x[N], y[N], singles[N][4];
  static double doubles[N][3];
  static long long integers[N][4];
  for (int i = 0; i < N; i++) {
    x[i] = (draw(2000001) - 1000000) / 777.0f;
    y[i] = (draw(1000000) + 1) / 333.0f;
  }

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    singles[i][0] = x[i] * y[i] + x[i];
    singles[i][1] = x[i] / y[i];
    singles[i][2] = sqrtf(y[i]);
    singles[i][3] = floorf(x[i]) - fabsf(x[i]);
    doubles[i][0] = (double)x[i] / 3 * y[i] - 0.1;
    doubles[i][1] = sqrt(y[i] / 7.0);
    doubles[i][2] = (float)(x[i] / 11.0);
  }
  SHOW(singles);
  SHOW(doubles);

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    long long wide = x[i] * 1e9f;
    int divisor = (int)y[i] + 1, triangle = 0;
    for (int k = 0; k < divisor; k++)
      triangle += k;
    integers[i][0] = wide / divisor + wide % divisor;
    integers[i][1] = (unsigned long long)wide / divisor ^ wide >> i % 64;
    integers[i][2] = (signed char)wide * (unsigned short)wide;
    integers[i][3] = triangle;
  }
  SHOW(integers);
}
