#include "shade.h"

#include <math.h>

static int gain = 1;
static int records[64];
static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

void set_gain(int value) { gain = value; }
int recorded(int index) { return records[index]; }

int shade(int x) { return gain * primes[x & 7] + blend(x) + weights[x & 3]; }
void record(int index, int value) { records[index] += value + gain; }
float length(float x, float y) { return sqrtf(x * x + y * y); }

int total(struct Range range) {
  int sum = 0;
  for (const int *p = range.begin; p != range.end; ++p)
    sum += *p;
  return sum;
}

struct Triple turn(struct Triple triple) {
  triple.a += gain;
  return (struct Triple){(int)triple.c, triple.a, triple.b};
}

void split(int x, int *low, int *high) {
  if (low)
    *low = x & 3;
  if (high)
    *high = x >> 2;
}

const int *larger(const int *a, const int *b) { return *a < *b ? b : a; }
