// OpenMP's loop constructs and their clauses.
// E2E: -qopenmp-offload=gfx
#include "check.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
enum { N = 37, M = 11 };

#pragma omp declare target
int calls;
extern int late;
static int twice(int x) {
#pragma omp atomic
  calls++;
  return 2 * x;
}
#pragma omp end declare target

int bias = 3;
#pragma omp declare target(bias)

static void combined(int *a, int n) {
  int grid[N][M], i = -1, j = -2, t = -3, row[2], table[3] = {5, 6, 7};
#ifdef SERIAL
  {
    int i, j, t;
#endif
#pragma omp target teams distribute parallel for simd collapse(2)              \
    map(to : a[ : n]) private(t, row) firstprivate(table) num_teams(4)         \
    thread_limit(64) num_threads(8) schedule(static, 2) default(shared)
    for (i = 0; i < n; i = i + 1) {
      for (j = M - 1; j >= 0; j--) {
        t = a[i] + j;
        row[j & 1] = t * table[j % 3];
        grid[i][j] = row[j & 1] + twice(bias);
      }
    }
#ifdef SERIAL
  }
#endif
#pragma omp target update from(calls)
  SHOW(grid);
  printf("%d %d %d %d\n", i, j, t, calls);
}

static void split(int *a, int n) {
  int sums[N], total = 100, scratch = 9;
#pragma omp target map(from : sums) map(to : a[0 : n * M]) map(total)
  {
#pragma omp teams reduction(+ : total)
#pragma omp distribute
    for (int i = 0; i < n; i++) {
      int sum = 0, top = -1000;
#pragma omp parallel for reduction(+ : sum) shared(a)
      for (int j = 0; j < M; j++)
        sum += a[i * M + j];
#pragma omp simd reduction(max : top)
      for (int j = 0; j < M; j++)
        top = a[i * M + j] > top ? a[i * M + j] : top;
      sums[i] = sum * top + scratch;
      total += sum;
    }
  }
  SHOW(sums);
  SHOW(total);
}

static void reductions(int *a, int n) {
  int bins[4] = {1, 2, 3, 4}, low = 0, tickets = 0, seen[N] = {0};
#pragma omp target teams loop reduction(+ : bins[ : ]) reduction(min : low)    \
    map(to : a[ : n]) map(tofrom : tickets)
  for (int i = 0; i < n; i++) {
    int mine;
    bins[a[i] & 3] += i;
    low = a[i] < low ? a[i] : low;
#pragma omp atomic capture
    mine = tickets++;
#pragma omp atomic write
    seen[mine] = 1;
  }
  SHOW(bins);
  SHOW(seen);
  printf("%d %d\n", low, tickets);
}

static void scalars(int *a, int n) {
  int unmapped = 1, mapped = 2;
#pragma omp target map(mapped)
  {
    unmapped += 10;
    mapped += unmapped;
    bias = 4;
    late = 5;
  }
#ifdef SERIAL
  unmapped = 1;
#endif
#pragma omp target update from(bias, late)
  printf("%d %d %d %d\n", unmapped, mapped, bias, late);

  for (int pass = 0; pass < 2; pass++) {
    PRAGMA(omp target parallel for map(a[:n]) if(target: pass) nowait)
    for (int *p = a; p != a + n; p++)
      *p += pass + 1;
#pragma omp taskwait
  }
  SHOW_N(a, n);
}

int main(void) {
  int *a = new_ints(N * M);
  combined(a, N);
  split(a, N);
  reductions(a, N);
  scalars(a, N);
}

#pragma omp declare target
int late;
#pragma omp end declare target
