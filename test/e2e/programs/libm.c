// Math functions agree with the host's to within a few units in the last
// place.
#include "check.h"
#include <math.h>

enum { N = 50, FUNCTIONS = 10 };

static const char *const names[FUNCTIONS] = {
    "exp", "log", "sin", "cos", "tan", "pow", "atan2", "tanh", "erfc", "fmod"};

#define EVALUATE(result, x, f)                                                 \
  result[0] = exp##f(x), result[1] = log##f(x), result[2] = sin##f(x),         \
  result[3] = cos##f(x), result[4] = tan##f(x / 4),                            \
  result[5] = pow##f(x, x), result[6] = atan2##f(x, 2),                        \
  result[7] = tanh##f(x), result[8] = erfc##f(x), result[9] = fmod##f(9, x)

int main(void) {
  float x[N], singles[N][FUNCTIONS];
  double doubles[N][FUNCTIONS];
  for (int i = 0; i < N; i++)
    x[i] = (i + 1) / 13.0f;

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    EVALUATE(singles[i], x[i], f);

#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    EVALUATE(doubles[i], x[i], );

  for (int i = 0; i < N; i++) {
    double expected[FUNCTIONS];
    EVALUATE(expected, x[i], );
    for (int k = 0; k < FUNCTIONS; k++) {
      expect_near(names[k], singles[i][k], expected[k], 4e-6);
      expect_near(names[k], doubles[i][k], expected[k], 1e-14);
    }
  }
}
