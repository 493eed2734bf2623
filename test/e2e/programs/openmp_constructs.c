// The constructs and clauses that only a team can run.
// E2E: -qopenmp-offload=gfx
#include "check.h"

enum { N = 300 };
static int in[N], out[N];

struct Best {
  int value, at;
};
static struct Best better(struct Best a, struct Best b) {
  return b.value > a.value || (b.value == a.value && b.at < a.at) ? b : a;
}
#pragma omp declare reduction(best : struct Best : omp_out = better(omp_out, omp_in)) initializer(omp_priv = omp_orig)

static void reductions(void) {
  struct Best top = {-1000, N};
  _Complex float sum = 1;
  int counts[4] = {1, 2, 3, 4};
  float least = 1e30f;
  double most = -1e300;
#pragma omp target teams distribute parallel for thread_limit(40) reduction(best : top) reduction(+ : sum, counts) \
    reduction(min : least) reduction(max : most)
  for (int i = 0; i < N; i++) {
    top = better(top, (struct Best){in[i], i});
    sum += __builtin_complex((float)in[i], (float)(i % 3));
    counts[in[i] & 3]++;
    least = in[i] < least ? in[i] : least;
    most = in[i] - 500 > most ? in[i] - 500 : most;
  }
  SHOW(top);
  SHOW(sum);
  SHOW(counts);
  SHOW(least);
  SHOW(most);
}

static void lastValues(void) {
  int last = 0, negative = 0, step = 5, running = 0, x, y;
#pragma omp target teams distribute parallel for collapse(2) thread_limit(16) lastprivate(last, x, y)
  for (y = 0; y < 20; y++)
    for (x = 0; x < 15; x++)
      out[y * 15 + x] = last = in[y * 15 + x] + x;
  printf("%d\n", last);
#pragma omp target parallel for collapse(2) lastprivate(last)
  for (int i = 0; i < 8; i++)
    for (int j = i + 1; j < 8; j++)
      last = 10 * i + j;
#pragma omp target parallel for lastprivate(conditional : negative)
  for (int i = 0; i < N; i++)
    if (in[i] < 0)
      negative = i;
  printf("%d %d %d %d\n", last, x, y, negative);
#pragma omp target parallel num_threads(6) map(step, running)
  {
#pragma omp for linear(step : 2)
    for (int i = 0; i < N; i++) {
      out[i] += step;
      step += 2;
    }
#pragma omp for reduction(inscan, + : running)
    for (int i = 0; i < N; i++) {
      running += out[i];
#pragma omp scan inclusive(running)
      out[i] = running;
    }
  }
  printf("%d %d\n", step, running);
  SHOW(out);
}

static void division(void) {
  int seen[6] = {0}, locked = 0;
#pragma omp target parallel num_threads(9) map(locked)
  {
    int chosen = 0;
#pragma omp sections
    {
      seen[0] += 1;
#pragma omp section
      seen[1] += 2;
#pragma omp section
      seen[2] += 3;
    }
#pragma omp single copyprivate(chosen)
    chosen = seen[0] + seen[1] + seen[2];
#pragma omp master
    seen[3] += chosen;
#pragma omp masked filter(8)
    seen[4] += 2 * chosen;
#pragma omp for
    for (int i = 0; i < 40; i++) {
#pragma omp critical(sum)
      locked += in[i] * chosen;
#pragma omp atomic seq_cst
      seen[5] += i;
    }
  }
  SHOW(seen);
  SHOW(locked);
}

static void tasks(void) {
#pragma omp target parallel num_threads(4)
#pragma omp single
  {
    int own = 3;
#pragma omp task
#ifdef SERIAL
    out[0] = own + 1;
#else
    out[0] = ++own;
#endif
#pragma omp taskwait
#pragma omp taskloop
    for (int i = 1; i < N; i++)
      out[i] = own * in[i];
  }
  SHOW(out);
}

static void variants(int wide) {
#pragma omp target
#pragma omp metadirective when(device = {kind(host)} : nothing) when(user = {condition(wide)} : parallel for) otherwise(simd)
  for (int i = 0; i < N; i++)
    out[i] = in[i] + wide;
  SHOW_N(out, 8);
}

// The change lasts until the iteration ends.
static void changesControl(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
    int *place = out + i;
#ifdef SERIAL
    *place = i / 7;
#else
    i /= 7;
    *place = i;
#endif
  }
  SHOW(out);
}

int main(void) {
  FILL(in, N);
  reductions();
  lastValues();
  division();
  tasks();
  variants(0);
  variants(1);
  changesControl();
}
