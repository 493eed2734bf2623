/* Array notation, which tools cannot read without the plugin. */
#include "loops.h"

void negate(int *values, int count) {
#pragma offload target(gfx)
  values[0:count] = -values[0:count];
}
