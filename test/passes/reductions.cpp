// Each operator and type of reduction is recognised, with or without a pragma.
// RUN: %gfxcxx -Werror -O0 -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
// RUN: %gfxcxx -Werror -O2 -g -S -emit-llvm -o %t.ll -mllvm -gfx-print-kernels %s 2>&1 | FileCheck %s
#include <algorithm>
#include <cilk/cilk.h>

#define EACH cilk_for (int i = 0; i < n; i++)

void inferred(const int *a, int n) {
  // CHECK: "gfx-reduction"="add i32 1" %sum
  int sum = 0;
  EACH sum += a[i];

  // CHECK: "gfx-reduction"="add f32 1" %rest
  float rest = 0;
  EACH rest -= a[i];

  // CHECK: "gfx-reduction"="add f64 1" %dot
  double dot = 0;
  EACH dot += 2.0 * a[i];

  // CHECK: "gfx-reduction"="mul i64 1" %product
  long product = 0;
  EACH product *= a[i];

  // CHECK: "gfx-reduction"="add u8 1" %wraps
  unsigned char wraps = 0;
  EACH wraps += a[i];

  // CHECK: "gfx-reduction"="and i32 1" %all
  int all = 0;
  EACH all &= a[i];

  // CHECK: "gfx-reduction"="or i32 1" %any
  int any = 0;
  EACH any |= a[i];

  // CHECK: "gfx-reduction"="xor i32 1" %parity
  int parity = 0;
  EACH parity ^= a[i];

  // CHECK: "gfx-reduction"="land u32 1" %every
  int every = 0;
  EACH every = every && a[i];

  // CHECK: "gfx-reduction"="lor u8 1" %some
  bool some = 0;
  EACH some |= a[i] > 0;

  // CHECK: "gfx-reduction"="min i32 1" %least
  int least = 0;
  EACH least = a[i] < least ? a[i] : least;

  // CHECK: "gfx-reduction"="max i32 1" %most
  int most = 0;
  EACH most = std::max(most, a[i]);

  // CHECK: "gfx-reduction"="max u32 1" %top
  unsigned top = 0;
  EACH top = std::max<unsigned>(top, a[i]);

  // CHECK: "gfx-reduction"="max u16 1" %narrow
  unsigned short narrow = 0;
  EACH narrow = (unsigned short)a[i] > narrow ? a[i] : narrow;

  // CHECK: "gfx-reduction"="fmin f32 1" %low
  float low = 0;
  EACH low = __builtin_fminf(low, a[i]);

  // CHECK: "gfx-reduction"="fmax f64 1" %high
  double high = 0;
  EACH high = __builtin_fmax(high, a[i]);

  // CHECK: "gfx-reduction"="add i32 1" %count
  int count = 0;
  EACH count += a[i] > 0 ? 2 : -1;
}

// The guard and the comparison are branches with code in between.
void guarded(const int *a, int n, int from) {
  // CHECK: "gfx-reduction"="min f64 1" %least
  double least = 0;
  EACH if (i > from) {
    double term = a[i] * 0.5;
    if (term < least)
      least = term;
  }

  // CHECK: "gfx-reduction"="max i32 1" %most
  int most = 0;
  EACH if (i > from && i % 3) {
    int term = a[i] / 3;
    if (term > most)
      most = term;
  }
}

// Two iterations update it, although each update runs only once.
// CHECK: "gfx-reduction"="add i32 1" %ends
void both_ends(int &ends, int n) {
  EACH {
    if (i == 0)
      ends += 5;
    if (i == n - 1)
      ends += 7;
  }
}

// CHECK: "gfx-reduction"="add i32 1" %laps
void every_256th(int &laps, int n) {
  EACH if ((unsigned char)i == 0) laps++;
}

// CHECK: "gfx-reduction"="add i32 16" %bins
int declared(const int *a, int n) {
  int bins[16] = {};
#pragma simd reduction(+ : bins)
  EACH bins[a[i] & 15]++;
  return bins[0];
}

// Only the last iteration stores a private variable.
// CHECK: @gfx.body({{.*}}ptr writeonly %last
// CHECK: icmp eq
// CHECK: br i1
// CHECK: store i32 {{.*}}, ptr %last
int last_value(int *a, int n) {
  int last = 0;
  EACH {
    last = a[i];
    a[i] = last * last;
  }
  return last;
}

// CHECK: @gfx.body(i64 %0, ptr %a)
// CHECK-NEXT: alloca
void private_array(int *a, int n) {
  int pair[2];
#pragma simd private(pair)
  EACH {
    pair[0] = a[i], pair[1] = i;
    a[i] = pair[i & 1];
  }
}
