// Under -qoffload-all, each parallel loop that stays on the host says why, and
// one that is written twice draws each message once.
// RUN: %gfxcxx -fopenmp %libomp -qoffload-all -Wunused-variable -fsyntax-only -Xclang -verify=expected,team %s
// RUN: %gfxcxx -qoffload-all -Wunused-variable -fsyntax-only -Xclang -verify=expected,alone %s
// clang-format off
#include <omp.h>

int elsewhere(int), best, where, counts[64], rows[64][8];
volatile int flags[64];
thread_local int own;

void offloaded(int *p, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int unused; // expected-warning {{unused variable}}
    p[i] = elsewhere(i); // alone-warning {{neither defined in this file nor marked}}
  }
  int j, sum = 0;
#pragma omp parallel default(none) shared(p, n, sum) private(j)
  {
    int mine = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      for (j = 0; j < i; j++) mine += p[j];
#pragma omp critical
    sum += mine;
#pragma omp loop
    for (int i = 0; i < n; i++)
      for (j = 0; j < i; j++) p[i]++;
  }
}

void kinds(int *p, int n) {
#pragma omp taskloop // expected-warning {{'omp taskloop' is offloaded only in a target region}}
  for (int i = 0; i < n; i++) p[i] = 0;
#pragma omp teams distribute // expected-warning {{'omp teams distribute' is offloaded only}}
  for (int i = 0; i < n; i++) p[i] = 0;
#pragma omp parallel for // expected-warning {{it does not compile as an offloaded loop}}
  for (int i = 0; i < 1e3; i++) p[i] = 0;
#pragma omp parallel
  {
    int seed = 1, scratch[8];
#pragma omp for ordered // expected-warning {{the clause 'ordered'}}
    for (int i = 0; i < n; i++) p[i] = 0;
#pragma omp for
    for (int i = 0; i < n; i++) p[i] = own; // expected-warning {{'own', of which each thread has its own}}
#pragma omp for
    for (int i = 0; i < n; i++) p[i] = scratch[i % 8] += seed; // expected-warning {{'scratch'}}
#pragma omp for firstprivate(best) // expected-warning {{a thread may keep 'best'}}
    for (int i = 0; i < n; i++) p[i] = best++;
  }
}

void schedules(int *p, int n) {
#pragma omp parallel
  {
    const int t = omp_get_thread_num();
    while (t && !flags[t - 1]) {}
#pragma omp for nowait schedule(static) // expected-warning {{'nowait'}}
    for (int i = 1; i < n; i++) p[i] += p[i - 1];
    flags[t] = 1;
  }
#pragma omp parallel
  {
    int count = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) count += p[i]; // team-warning {{'schedule(static)' says of which iterations}}
    counts[omp_get_thread_num()] = count;
  }
#pragma omp parallel
  {
#pragma omp for // team-warning {{its parallel region may be cancelled}}
    for (int i = 0; i < n; i++) p[i] = 0;
#pragma omp cancel parallel
  }
}

int orphans(int *p, int n) {
  int count = 0;
#pragma omp for // alone-warning {{in the same function as its 'omp parallel'}}
  for (int i = 0; i < n; i++) count += p[i]; // team-warning {{its parallel region is in another function}}
#pragma omp for nowait // team-warning {{no barrier follows}} alone-warning {{in the same function}}
  for (int i = 0; i < n; i++) p[i] = 0;
  return count;
}

void countThenFill(int *p, int n) {
#pragma omp parallel for // expected-warning {{a later loop may count on the same schedule}}
  for (int i = 0; i < n; i++) counts[omp_get_thread_num()]++;
#pragma omp parallel for
  for (int i = 0; i < n; i++) p[counts[omp_get_thread_num()]++] = i; // expected-warning {{for more than to choose one element}}
}

void bodies(int *p, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int t = omp_get_thread_num();
    rows[t][i % 8] += p[i]; // expected-warning {{for more than to choose one element}}
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    counts[omp_get_thread_num()] += p[i];
    p[i] = counts[0]; // expected-warning {{it uses 'counts' for more than}}
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp critical
    { best = p[i]; where = i; } // expected-warning {{'omp critical' guards more than}}
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp critical
    counts[p[i]] += counts[0]; // expected-warning {{'omp critical' guards more than}}
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp critical
    counts[best++] = i; // expected-warning {{'omp critical' guards more than}}
  }
}

void results(int *p, int n) {
  unsigned seed = 1;
#pragma omp parallel for firstprivate(seed) // expected-warning {{a thread may keep 'seed'}}
  for (int i = 0; i < n; i++) p[i] = seed = seed * 5 + 1;
  struct Dice { int last = 0; int operator()() { return ++last; } } dice;
#pragma omp parallel for private(dice) // expected-warning {{a thread may keep 'dice'}}
  for (int i = 0; i < n; i++) p[i] = dice();
#pragma omp parallel for reduction(+ : seed)
  for (int i = 0; i < n; i++) p[i] = ++seed; // expected-warning {{the running value}}
}

double mean;
void means(int *p, int n) {
#pragma omp parallel
  {
    double sum = 0, count = 0;
#pragma omp for
    for (int i = 0; i < n; i++) sum += p[i], count++; // team-warning {{more with it than to merge it}}
#pragma omp atomic
    mean += sum / count;
  }
}

void shares(int n) {
#pragma omp parallel
  {
    int count = 0;
#pragma omp for
    for (int i = 0; i < n; i++) count++; // team-warning {{more with it than to merge it}}
#pragma omp critical
    if (count > best) best = count;
  }
}

void merges(int *p, int n) {
#pragma omp parallel
  {
    double sum = 0, most = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) sum = p[i] + sum, most = most < p[i] ? p[i] : most;
#pragma omp critical
    {
      if (sum > 0) mean = mean + 4 * sum / n;
      if (most > best) best = most;
    }
  }
}

template <typename... Types> void packs(int *p, Types... values) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = (values + ...);
}
template void packs(int *, int, long);
