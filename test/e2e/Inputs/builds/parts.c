#include "parts.h"

static int weights[4] = {10, 20, 30, 40};

int blend(int x) { return 3 * x + weights[x & 3]; }
long same_number(long x) { return x; }
const int *same_place(const int *p) { return p; }

int peek(const int *cells, int index) { return cells[index]; }
void poke(int *cells, int index, int value) {
  cells[index] = value;
  weights[value & 3]++;
}

// No code refers to it: it is found by its name.
KERNEL void scale(int *cells, int count, int factor) {
  cilk_for (int i = 0; i < count; i++)
    cells[i] *= factor;
}
