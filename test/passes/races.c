// What is neither a reduction nor private draws a warning, and only that.
// RUN: %gfxcc -O0 -c %s -o %t.o -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: %gfxcc -O2 -g -c %s -o %t.o -Xclang -verify -Xclang -verify-ignore-unexpected=note
#include <cilk/cilk.h>

#define EACH cilk_for (int i = 0; i < n; i++)

void dependences(int *a, int n) {
  int prefix = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'prefix'}}
  EACH a[i] = prefix += a[i];

  // From a reduction's identity, the subscript could be negative.
  int checked = 0;
  // expected-warning@+1 {{its iterations share 'checked'}}
  EACH if (a[i] > checked && a[a[i]]) checked = a[i];

  int reset = 0;
  // expected-warning@+1 {{its iterations share 'reset'}}
  EACH if (i % 7 == 0 || a[i] > reset) reset = a[i];

  int mixed = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'mixed'}}
  EACH mixed = mixed * 2 + a[i];

  int flipped = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'flipped'}}
  EACH flipped = a[i] - flipped;

  int truncated = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'truncated'}}
  EACH truncated += a[i] * 0.5f;

  unsigned char wraps = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'wraps'}}
  EACH wraps = a[i] > wraps ? a[i] : wraps;

  int other = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'other'}}
  EACH other = (short)a[i] > other ? a[i] : other;

  int chain = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'chain'}}
  EACH chain = chain ? a[i] : 0;

  volatile int seen = 1;
  // expected-warning@+1 {{runs serially: its iterations share 'seen'}}
  EACH seen += 1;
}

int races(int *a, int n) {
  int where = -1;
  // expected-warning@+1 {{may have a race: if more than one iteration writes 'where'}}
  EACH if (a[i]) where = i;
  return where;
}

int no_races(int *a, int n) {
  int found = 0, first = 0;
  EACH if (a[i]) found = 1;
  EACH if (i == 0) first = a[i];
  return found + first;
}

int total;
void unseen(void);

void shared_with_callee(int n) {
  // expected-warning@+1 {{share 'total' with code that cannot be seen}}
  EACH total++, unseen();
}

void wide_reduction(long double sum, int n) {
  // expected-warning@+2 {{the reduction 'sum' is not an integer, a float or a double}}
#pragma simd reduction(+ : sum)
  EACH sum += i;
}
