// What only resembles the index of a minimum keeps its loop serial.
// RUN: %gfxcc -O2 -c %s -o %t.o -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note
#include <cilk/cilk.h>

#define LOOP _Pragma("offload target(gfx)") cilk_for (int i = 0; i < 99; i++)
float x[99], best, second;
double wide[99];
int where, seen[99];

void refused(void) {
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (!(x[i] >= best)) best = x[i], where = i;
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (wide[i] < best) best = wide[i], where = i;
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (x[i] < best) best = x[i], where = i, seen[i] = 1;
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (x[i] < best) second = best, best = x[i];
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (x[i] < best) best = x[i], where++;
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP if (x[i] < best) { best = x[i]; if (seen[i]) where = i; }
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP { if (x[i] < best) best = x[i], where = i; seen[i] = where; }
  // expected-warning@+1 {{iterations share 'best'}}
  LOOP { if (x[i] < best) best = x[i], where = i; if (-x[i] <= best) best = -x[i], where = i; }
}
