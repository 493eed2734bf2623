// Outer variables end with their serial values, in the host version and in the
// kernel alike.
// RUN: %clangxx -I%include %s -o %t.serial && %t.serial >%t.expected
// RUN: %gfxcxx -w -O0 -g -fverify-intermediate-code %s -o %t.0
// RUN: %gfxcxx -w -O2 -g -fverify-intermediate-code %s -o %t.2
// RUN: export GFX_DEVICE=cpu && export CILK_NWORKERS=4
// RUN: env GFX_JIT=0 %t.0 | diff %t.expected -
// RUN: env GFX_JIT=0 %t.2 | diff %t.expected -
// RUN: env GFX_HOST_JIT_WORK=0 %t.2 | diff %t.expected -
#include "../e2e/Inputs/check.h"
#include <algorithm>

constexpr int N = 40000;
int a[N], b[N], out[N];

#define EACH cilk_for (int i = 0; i < N; i++)

static void extremes() {
  int most = -999, least = 999;
  EACH {
    most = std::max(std::max(a[i], most), b[i]);
    least = std::min(a[i], least);
  }
  int compared_narrow = 0;
  EACH if (short(a[i] * 1000L) > compared_narrow) compared_narrow = a[i] * 1000L;
  int two_orders = 0;
  EACH {
    if (a[i] > two_orders)
      two_orders = a[i];
    if (unsigned(b[i]) > unsigned(two_orders))
      two_orders = b[i];
  }
  printf("%d %d %d %d\n", most, least, compared_narrow, two_orders);
}

static void not_a_truth_value() {
  int chain = 1;
  EACH chain = chain ? a[i] + 1000 : 0;
  SHOW(chain);
}

static void reduction_of_an_inner_loop() {
  int sum;
  EACH {
    sum = 0;
#pragma simd reduction(+ : sum)
    cilk_for (int j = 0; j < 5; j++)
      sum += a[i] + j;
    out[i] = sum;
  }
  SHOW(sum);
  SHOW(out);
}

static void private_by_reference() {
  int own = 0;
  EACH {
    own = a[i];
    out[i] = std::min(own, b[i]);
  }
  SHOW(own);
  SHOW(out);
}

static void private_element() {
  int pair[2] = {0, 7};
  EACH {
    pair[0] = a[i];
    out[i] = pair[i & 1];
  }
  SHOW(out);
}

static void aliased(int *first, int *second) {
  EACH *first += a[i], *second += 1;
  SHOW(*first);
}

static void never_read(int *none, int zero) {
  cilk_for (int i = 0; i < zero; i++)
    cilk_for (int j = 0; j < *none; j++)
      none[j] = 0;
  EACH out[i] = none ? *none : zero ? 100 / zero : i;
  SHOW(out);
}

int main() {
  FILL(a, N);
  FILL(b, N);
  extremes();
  not_a_truth_value();
  reduction_of_an_inner_loop();
  private_by_reference();
  private_element();
  int both = 0;
  aliased(&both, &both);
  never_read(nullptr, 0);
}
