// The threads of a group go round a loop different numbers of times, or only
// some of them reach it, and a loop inside it is the same for all. No count
// leaves a group ragged, so the kernels start with no test of the thread.
// E2E: gpu
//
// RUN: %clang -I%include -I%S/../Inputs -Wno-unknown-pragmas %s -o %t.serial
// RUN: %gfxcc -O2 -I%S/../Inputs %s -o %t
// RUN: %t.serial > %t.expected
// RUN: %t | diff %t.expected -
#include "rows.h"

#define MIX(x, count)                                                          \
  for (int b = 0; b < (count); b++)                                            \
  x = x * 3 + k[b]

// Teams, whose first lanes have one trip more.
ROWS(rounds, for (int r = 0; r <= (k[i] & 3); r++) for COLUMNS {
  unsigned x = c[i * m + j];
  MIX(x, m);
  c[i * m + j] = x;
})
ROWS(guarded_rounds, if (k[i] > -50) for (int r = 0; r < k[i + 1] / 30; r++) {
  unsigned sum = 0;
  for COLUMNS {
    unsigned x = k[i * m + j];
    MIX(x, m);
    sum += x;
  }
  c[i] ^= sum + r;
})
ROWS(two_passes, {
  unsigned sum = 0;
  for COLUMNS {
    unsigned x = k[i * m + j];
    MIX(x, m);
    sum += x;
  }
  for COLUMNS {
    unsigned x = sum + j;
    MIX(x, m);
    c[i * m + j] = x;
  }
})

// A thread for each iteration, with no barrier.
ROWS(at_least_once, {
  unsigned x = i;
  int r = 0;
  do
    MIX(x, m);
  while (++r < (k[i] & 3));
  c[i] = x;
})
ROWS(either_reason, {
  unsigned x = i;
  if (k[0] > 100 || k[i] > 0)
    MIX(x, m);
  c[i] = x;
})
ROWS(counted_first, {
  unsigned x = i, steps = 7;
  do
    steps *= 3;
  while (k[(i + steps) % 1024] > 0 && steps < 1000);
  MIX(x, steps % 64 + m);
  c[i] = x + steps;
})

int main(void) {
  RUN(rounds, 27, 100);
  RUN(guarded_rounds, 27, 100);
  RUN(two_passes, 64, 100);
  RUN(at_least_once, 8192, 100);
  RUN(either_reason, 8192, 100);
  RUN(counted_first, 32768, 100);
}
