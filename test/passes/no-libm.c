// A program whose square root becomes an instruction links without libm.
// RUN: %gfxcc -O2 %s -o %t && env GFX_DEVICE=cpu GFX_VERIFY=1 %t
#include <cilk/cilk.h>
#include <math.h>

float lengths[64] = {3};

int main(void) {
  cilk_for (int i = 0; i < 64; i++)
    lengths[i] = sqrtf(lengths[i] * lengths[i] + 16);
  return lengths[0] != 5;
}
