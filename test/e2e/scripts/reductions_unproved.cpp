// A NaN as a seed, and updates that are no reduction: each has the serial answer.
// RUN: %clangxx -O2 -I%include %s -o %t.serial && %t.serial >%t.expected
// RUN: %gfxcxx -O2 %s -o %t -Xclang -verify -Xclang -verify-ignore-unexpected=note
// RUN: env GFX_CPU_BACKUP=1 CILK_NWORKERS=4 %t 2>%t.log | diff %t.expected -
// RUN: FileCheck %s <%t.log
// RUN: %if gpu %{ FileCheck %s --check-prefix=WHY <%t.log %}
#include "../Inputs/check.h"
#include <algorithm>
#include <cmath>

#define OFFLOAD _Pragma("offload target(gfx)")
#define EACH cilk_for (int i = 0; i < n; i++)
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static void extremes(const float *a, int n, float seed) {
  float by_call = seed, negated = seed, by_macro = seed, sticks = seed;
  float lows[2] = {seed, seed};
  // CHECK: cpp:[[@LINE+2]]: device={{.*}} code=
  // CHECK-NOT: serial
  OFFLOAD _Pragma("simd reduction(max : by_call, by_macro) reduction(min : lows)") EACH {
    by_call = fmaxf(by_call, a[i]);
    if (!(a[i] >= negated))
      negated = a[i];
    by_macro = MAX(by_macro, a[i]);
    sticks = MAX(a[i], sticks);
    lows[i & 1] = fminf(lows[i & 1], a[i]);
  }
  printf("%a %a %a %a %a %a\n", by_call, negated, by_macro, sticks, lows[0], lows[1]);

  // One step drops a NaN, and the other keeps it.
  // CHECK: cpp:[[@LINE+3]]:
  // WHY: fallback to the host: its minimum or maximum starts as a NaN
  float mixed = seed;
  OFFLOAD EACH mixed = std::max(std::max(a[i], mixed), -2 * a[i]);
  printf("%a\n", mixed);
}

static void never_tested(const int *a, int n, int any) {
  // WHY: fallback to the host: its logical reduction starts as neither 0 nor 1
  OFFLOAD EACH if (a[i] > 100) any = any || a[i] > 200;
  SHOW(any);
}

static void past_the_section(const int *a, int *p, int n) {
  // WHY: fallback to the host: it may update 'p' outside the section that is declared
  OFFLOAD _Pragma("simd reduction(+ : p[0 : 1])") EACH p[i < n - 9 ? 0 : n - i] += a[i];
  // WHY: fallback to the host: it may update 'p' outside the section that is declared
  OFFLOAD _Pragma("simd reduction(+ : p[0 : 2], p[2 : 2])") EACH p[a[i] & 3] += i, p[3]++;
  // expected-warning@+1 {{it cannot be told which part of 'p' an index leads to}}
  OFFLOAD _Pragma("simd reduction(+ : p[0 : 2], p[4 : 2])") EACH p[a[i] & 5] += i;
  // WHY: fallback to the host: a pointer overlaps a variable
  int *sums = new_ints(n);
  OFFLOAD _Pragma("simd reduction(+ : p[0 : 2])") EACH p[i & 1]++, sums[i] = p[a[i] & 1];
  int *wide = new_ints(n + 4), past = 4 + draw(1);
  // WHY: fallback to the host: it may update 'wide' outside the section that is declared
  OFFLOAD _Pragma("simd private(wide[0 : 4])") EACH wide[i & 3] = a[i], wide[past + i] = wide[i & 3];
  // WHY: fallback to the host: it may update 'wide' outside the section that is declared
  OFFLOAD _Pragma("simd reduction(+ : wide[0 : 4])") cilk_for (int i = 1; i < n / 8; i++) {
    wide[i & 3]++;
    for (int j = 0; j < 2 * past; j++)
      if (a[j] > 0)
        wide[i * 2 * past + j]++;
  }
  int (*volatile unseen)(int) = abs;
  // expected-warning@+1 {{it makes a virtual or indirect call}}
  OFFLOAD _Pragma("simd reduction(+ : wide[0 : 4])") EACH wide[i & 3] += unseen(a[i]), wide[past + i]++;
  SHOW_N(wide + 4, 32);
  SHOW_N(wide + n - 8, 8);
  SHOW_N(p, 10);
  SHOW_N(sums + n - 8, 8);
}

struct Count {
  int unused, value;
};

static void chosen(const int *a, int *out, int n) {
  long x = 0, y = 0, z = 0;
  // expected-warning@+1 {{share the variables that a pointer chooses among}}
  OFFLOAD EACH ++*(a[i] < 0 ? &x : a[i] == 0 ? &y : &z);
  // expected-warning@+1 {{share the variables that a pointer chooses among}}
  OFFLOAD EACH {
    long *which[] = {&x, &y, &z};
    *which[abs(a[i]) % 3] += i;
  }
  long *outside[] = {&x, &y};
  // expected-warning@+1 {{share the variables that a pointer chooses among}}
  OFFLOAD EACH ++*outside[a[i] & 1];
  Count odd = {}, even = {};
  // expected-warning@+1 {{share the variables that a pointer chooses among}}
  OFFLOAD EACH (a[i] & 1 ? odd : even).value++;
  // expected-warning@+1 {{share the variables that a pointer chooses among}}
  OFFLOAD EACH (a[i] < 0 ? odd.value : out[i]) += 2;
  printf("%ld %ld %ld %d %d\n", x, y, z, odd.value, even.value);
}

static void ordered(const int *a, int *out, int n) {
  int done = 0, firsts = 0, scale = 0, running = 0;
  // expected-warning@+1 {{its iterations share 'done'}}
  OFFLOAD EACH if (!done && a[i] > 0) done = 1, firsts++;
  // expected-warning@+1 {{its iterations share 'scale'}}
  OFFLOAD EACH {
    if (i == 0)
      scale = a[0];
    out[i] = scale;
  }
  // expected-warning@+1 {{its iterations share 'running'}}
  OFFLOAD EACH {
    _Pragma("simd reduction(+ : running)") cilk_for (int j = 0; j < 3; j++) running += j;
    out[i] += running;
  }
  printf("%d %d\n", firsts, out[n - 1]);
}

int main() {
  int n = 300000, *a = new_ints(n), *out = new_ints(n);
  extremes(new_floats(n), n, NAN);
  never_tested(a, n, -1);
  past_the_section(a, new_ints(10), n);
  chosen(a, out, n);
  ordered(a, out, n);
}
