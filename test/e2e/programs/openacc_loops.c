// OpenACC's compute constructs, with their loops, reductions and privates.
// E2E: -qopenacc
#include "../Inputs/check.h"

enum { N = 301, SIDE = 17 };
static int Weights[4] = {3, 1, 4, 1};
#pragma acc declare copyin(Weights)

#pragma acc routine vector
static void weigh(int *row, int n) {
#pragma acc loop vector
  for (int j = 0; j < n; j++)
    row[j] *= Weights[j % 4];
}

static void levels(int *a, int *b) {
  int total = 5, scratch[2];
#pragma acc parallel loop gang num_gangs(4) vector_length(32) private(scratch) \
    reduction(+ : total) copy(a[0 : SIDE * SIDE])
  for (int i = 0; i < SIDE; i++) {
    int sum = 0;
    weigh(a + i * SIDE, SIDE);
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < SIDE; j++)
      sum += a[i * SIDE + j];
    scratch[0] = sum, scratch[1] = i;
    total += scratch[sum & 1];
  }
  int i, j, product, bins[4] = {1};
#pragma acc parallel loop collapse(2) reduction(+ : bins[0 : 4])
  for (i = 0; i < SIDE; i++)
    for (j = 0; j < SIDE; j++) {
      product = a[j * SIDE + i] * b[i];
      bins[product & 3]++;
    }
  SHOW(total);
  SHOW(bins);
}

static void atomics(int *a, int *b) {
  int next = 0;
#pragma acc parallel loop copy(next, b[0 : N]) copyin(a[0 : N])
  for (int i = 0; i < N; i++) {
    int place;
    if (a[i] < 0)
      continue;
#pragma acc atomic capture
    place = next++;
    b[place] = place;
  }
  SHOW(next);
#pragma acc parallel loop seq num_gangs(1) copy(next)
  for (int i = 0; i < 5; i++)
    next = next * 3 + i;
  SHOW(next);
}

// The host runs the outer loop, and sees what the launches leave in 'change'.
static void relax(int *a, int *b) {
  int change = 1000, rounds = 0;
#pragma acc kernels copy(a[0 : N]) create(b[1 : N - 2])
  while (change > 20) {
    change = 0;
    for (int i = 1; i < N - 1; i++) {
      b[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) / 4;
      change = abs(b[i] - a[i]) > change ? abs(b[i] - a[i]) : change;
    }
#pragma acc loop independent
    for (int i = 1; i < N - 1; i++)
      a[i] = b[i];
    if (++rounds == 50)
      break;
  }
  SHOW(change);
  SHOW(rounds);
}

int main(void) {
  int *a = new_ints(N), *b = new_ints(N);
  levels(a, b);
  atomics(a, b);
  SHOW_N(b, N);
  relax(a, b);
  // clang-format off
  _Pragma("acc kernels loop") for (int i = 1; i < N; i++) a[i] += a[i - 1];
  SHOW_N(a, N);
}
