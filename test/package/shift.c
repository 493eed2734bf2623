/* OpenMP. */
#include "loops.h"
#include <omp.h>

void shift(int *values, int count, int offset) {
  int device = omp_get_default_device();
#pragma omp target teams distribute parallel for device(device) map(values[0 : count])
  for (int i = 0; i < count; i++)
    values[i] += offset;
}
