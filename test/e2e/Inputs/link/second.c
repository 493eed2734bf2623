#include "shade.h"

#ifndef FACTOR
#define FACTOR 3
#endif

int weights[4] = {10, 20, 30, 40};

int blend(int x) { return FACTOR * x + weights[0]; }
