// Under -qoffload-all, a host loop runs either on the device or as it was
// written, and gives OpenMP's answer both ways.
// E2E: gpu
// RUN: %gfxcxx -O2 -Wall -Wextra -fopenmp %libomp -qoffload-all %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD --implicit-check-not=warning:
// RUN: env OMP_NUM_THREADS=3 %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: env -u GFX_CPU_BACKUP OMP_NUM_THREADS=3 %t declines 2>&1 | FileCheck %s --check-prefix=DONE
// RUN: env -u GFX_CPU_BACKUP GFX_DEVICE=cpu OMP_NUM_THREADS=3 %t declines 2>&1 | FileCheck %s --check-prefix=DONE
#include <cassert>
#include <cstdio>
#include <omp.h>
#include <vector>

enum { N = 3000, Threads = 3 };
constexpr long Total = N * (N - 1L) / 2;
static int a[N], hist[4];
static long total;

static void orphan(int *p, int n) {
  // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp for nowait schedule(static)
  for (int i = 0; i < n; i++)
    p[i] = i;
    // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp for reduction(+ : total) schedule(static)
  for (int i = 0; i < n; i++)
    total += p[i];
}

static void region(int n) {
  long merged = 0, partial[Threads][8] = {};
  int i = -1, last = -1, twice = 0, most[Threads] = {};
#pragma omp parallel
  orphan(a, n);
  assert(total == Total);
#pragma omp parallel
  {
    long mine = 0;
    const int t = omp_get_thread_num();
    // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp for simd lastprivate(last) linear(twice : 2)
    for (i = 0; i < n; i++)
      last = a[i] + twice;
    assert(i == N && last == 3 * (N - 1));
    int best = 0;
    // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp for nowait
    for (int k = 0; k < n; k++) {
      mine += a[k];
      partial[t][1] += a[k];
      best = a[k] > best ? a[k] : best;
    }
    most[t] = best;
#pragma omp atomic
    merged += mine;
  }
  assert(merged == Total);
  assert(partial[0][1] + partial[1][1] + partial[2][1] == Total);
  assert(most[0] == N - 1 || most[1] == N - 1 || most[2] == N - 1);
}

static void bodies(int n) {
  std::vector<double> partial(Threads, 1);
  long sum = 0;
  int best = 0, i = -1;
  struct {
    int at, value[2];
  } last = {};
  // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp parallel for lastprivate(i, last)
  for (i = 0; i < n; i++) {
    const int t = omp_get_thread_num();
    partial[t] += a[i];
#pragma omp critical
    {
      hist[a[i] % 4]++;
      sum += a[i];
    }
#pragma omp critical(other)
    if (a[i] > best)
      best = a[i];
    last = {i, {1, a[i]}};
    if (i % 2)
      continue;
    last.at = -1;
  }
  assert(partial[0] + partial[1] + partial[2] == Total + Threads);
  assert(sum == Total && best == N - 1 && hist[3] == N / 4);
  assert(i == N && last.at == N - 1 && last.value[1] == N - 1);
}

static void threadsOwn(int n) {
  int status = 2, errors = 0, bins[4] = {};
#pragma omp parallel
  {
    int pair[2], own[4] = {};
    // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp for reduction(max : status) reduction(+ : errors)
    for (int i = 0; i < n; i++) {
      pair[i % 2] = i % 4, pair[1 - i % 2] = 0;
      own[pair[0] + pair[1]]++;
      if (i < 77)
        status = errors = 1;
    }
#pragma omp critical
    for (int k = 0; k < 4; k++)
      bins[k] += own[k];
  }
  assert(status == 2 && errors == 1 && bins[0] == N / 4 && bins[3] == N / 4);
}

static void fill(int *row, int value) {
#pragma omp parallel for
  for (int i = 0; i < 30; i++)
    row[i] = value;
}

static void nested() {
  // CHECK: .cpp:[[#@LINE+2]]: device=[[DEVICE]]
#pragma omp parallel for
  for (int y = 0; y < N / 30; y++)
    fill(a + 30 * y, y);
  assert(a[N - 1] == N / 30 - 1);
}

// None of these launches may run.
static void declines(int n) {
  int last = -1, steps = 5;
#pragma omp parallel for lastprivate(last) linear(steps)
  for (int i = 0; i < n - N; i++)
    last = steps;
  assert(last == -1 && steps == 5);
#pragma omp parallel for reduction(+ : steps)
  for (int i = 0; i < n; i++)
    if (i == 77)
      steps = 1;
  assert(steps == 6);
#pragma omp parallel
  {
    std::vector<int> scratch(2);
    int *own = scratch.data();
#pragma omp for
    for (int i = 0; i < n; i++) {
      own[i % 2] = i;
      a[i] = own[a[i] < 0 ? 0 : i % 2];
    }
  }
  for (int i = 0; i < n; i++)
    assert(a[i] == i);

  // Each thread fills as many places as it has counted.
  int counts[Threads];
#pragma omp parallel
  {
    int count = 0, next = 0;
#pragma omp for
    for (int i = 0; i < n; i++)
      // BUILD: .cpp:[[#@LINE+1]]:{{.*}} warning: {{.*}} a later loop may count on the same schedule
      count += i % 3 == 0;
    counts[omp_get_thread_num()] = count;
#pragma omp barrier
    for (int t = 0; t < omp_get_thread_num(); t++)
      next += counts[t];
#pragma omp for
    for (int i = 0; i < n; i++)
      if (i % 3 == 0)
        // BUILD: .cpp:[[#@LINE-2]]:{{.*}} warning: this loop stays on the host
        a[next++] = i;
  }
  assert(a[N / 3 - 1] == N - 3);
}

int main(int argc, char **) {
  volatile int n = N;
  region(n);
  bodies(n);
  threadsOwn(n);
  nested();
  if (argc > 1)
    declines(n);
  // CHECK: done
  // DONE: done
  fprintf(stderr, "done\n");
}
