// Teams whose threads know their numbers, share variables and meet at barriers.
// E2E: -qopenmp-offload=gfx
#include "check.h"
#ifndef SERIAL
#include <omp.h>
#endif

enum { Teams = 7, Size = 48, N = Teams * Size };
static int in[N], out[N];

static void reverse() {
#ifdef SERIAL
  for (int i = 0; i < N; i++)
    out[i] = in[i / Size * Size + Size - 1 - i % Size] + in[i] + Teams;
#else
#pragma omp target teams num_teams(Teams) thread_limit(Size)
  {
    int tile[Size];
#pragma omp parallel
    {
      const int t = omp_get_thread_num(), size = omp_get_num_threads();
      const int mine = tile[t] = in[omp_get_team_num() * size + t];
#pragma omp barrier
      out[omp_get_team_num() * size + t] =
          tile[size - 1 - t] + mine + omp_get_num_teams();
    }
  }
#endif
  SHOW(out);
}

#ifndef SERIAL
template <typename T> static T prefixSum(T mine, T *scratch) {
  const int t = omp_get_thread_num();
  for (int step = 1; step < omp_get_num_threads(); step *= 2) {
    scratch[t] = mine;
#pragma omp barrier
    if (t >= step)
      mine += scratch[t - step];
#pragma omp barrier
  }
  return mine;
}
#endif

static void barriersInCallee() {
#ifdef SERIAL
  for (int i = 0; i < N; i++)
    out[i] = in[i] + (i % Size ? out[i - 1] : 0);
#else
#pragma omp target teams num_teams(Teams) thread_limit(Size)
  {
    static int scratch[Size];
#pragma omp allocate(scratch) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
    {
      const int i = omp_get_team_num() * Size + omp_get_thread_num();
      out[i] = prefixSum(in[i], scratch);
    }
  }
#endif
  SHOW(out);
}

// The last threads leave early, as ports from CUDA have them do.
static void someLeave(int n) {
#ifdef SERIAL
  for (int i = 0; i < n; i++)
    out[i] = in[i / Size * Size] - in[i];
#else
#pragma omp target teams num_teams(Teams) thread_limit(Size)
  {
    int first;
#pragma omp parallel
    if (const int i = omp_get_team_num() * Size + omp_get_thread_num(); i < n) {
      if (omp_get_thread_num() == 0)
        first = in[i];
#pragma omp barrier
      out[i] = first - in[i];
    }
  }
#endif
  SHOW(out);
}

static void valueOutlivesItsElement() {
#ifdef SERIAL
  for (int i = 0; i < N; i++)
    out[i] = in[i ^ 1] + 2 * in[i];
#else
#pragma omp target teams num_teams(Teams) thread_limit(Size)
  {
    int tile[Size];
#pragma omp parallel
    {
      const int t = omp_get_thread_num(), i = omp_get_team_num() * Size + t;
      tile[t] = in[i];
#pragma omp barrier
      const int neighbours = tile[t ^ 1];
#pragma omp barrier
      tile[t ^ 1] = 2 * in[i ^ 1];
#pragma omp barrier
      out[i] = neighbours + tile[t];
    }
  }
#endif
  SHOW(out);
}

static void scale(int *row, int by) {
#pragma omp parallel for
  for (int k = 0; k < Size; k++)
    row[k] *= by;
}

static void serialCodeBetween() {
  int rounds[Teams] = {};
#pragma omp target teams distribute num_teams(3) thread_limit(32)
  for (int team = 0; team < Teams; team++) {
    int row[Size], sum = 0;
    for (int round = 0; round < 1 + team % 3; round++) {
#pragma omp parallel for reduction(+ : sum)
      for (int k = 0; k < Size; k++)
        sum += row[k] = in[team * Size + k] + round;
      rounds[team]++;
      scale(row, sum % 5);
#pragma omp parallel num_threads(5)
      {
#pragma omp single
        row[0] += sum;
#pragma omp for schedule(static, 2)
        for (int k = 0; k < Size; k++)
          out[team * Size + k] = row[k] + row[0];
      }
    }
  }
  SHOW(out);
  SHOW(rounds);
}

#ifndef SERIAL
struct Thread {
  Thread();
  int number;
};
Thread::Thread() : number(omp_get_thread_num()) {}
static int number() { return Thread().number; }
template <typename Function> static int call(Function &&f) { return f(); }
#endif

static void hiddenUses() {
#ifdef SERIAL
  for (int t = 0; t < Size; t++)
    out[t] = Size - 1 - t + 5;
#else
#pragma omp target teams num_teams(1) thread_limit(Size)
  {
    static int tile[Size], start = 5;
#pragma omp allocate(tile, start) allocator(omp_pteam_mem_alloc)
#pragma omp parallel
    {
      const int t = call(number);
      tile[t] = t + start;
#pragma omp barrier
      out[t] = [](int i) { return tile[i]; }(Size - 1 - t);
    }
  }
#endif
  SHOW_N(out, Size);
}

struct Shape {
  virtual int sides() const { return 4; }
};
struct Triangle : Shape {
  int sides() const override { return 3; }
};

static void virtualCallOfLocal() {
#ifdef SERIAL
  for (int t = 0; t < Size; t++)
    out[t] = 3 * t;
#else
#pragma omp target parallel num_threads(Size)
  {
    Triangle triangle;
    const Shape &shape = triangle;
    out[omp_get_thread_num()] = shape.sides() * omp_get_thread_num();
  }
#endif
  SHOW_N(out, Size);
}

static void largerThanAnyGroup() {
  enum { Many = 2500 };
  static int turned[Many];
#ifdef SERIAL
  for (int t = 0; t < Many; t++)
    turned[t] = (t + 1) % Many * 3 + t;
#else
#pragma omp target teams num_teams(1) thread_limit(Many)
  {
    int tile[Many];
#pragma omp parallel
    {
      const int t = omp_get_thread_num();
      tile[t] = 3 * t;
#pragma omp barrier
      turned[t] = tile[(t + 1) % omp_get_num_threads()] + t;
    }
  }
#endif
  SHOW_N(turned + Many - 40, 40);
}

static void moreThanGroupMemory() {
  enum { Words = 20000 };
#ifdef SERIAL
  for (int i = 0; i < 2 * Size; i++)
    out[i] = Words - 1 - i % Size + i / Size;
#else
#pragma omp target teams num_teams(2) thread_limit(Size)
  {
    int table[Words];
#pragma omp parallel
    {
#pragma omp for
      for (int k = 0; k < Words; k++)
        table[k] = k + omp_get_team_num();
      const int t = omp_get_thread_num();
      out[omp_get_team_num() * Size + t] = table[Words - 1 - t];
    }
  }
#endif
  SHOW_N(out, 2 * Size);
}

int main() {
  FILL(in, N);
  reverse();
  barriersInCallee();
  someLeave(N - 5 - draw(2));
  valueOutlivesItsElement();
  serialCodeBetween();
  hiddenUses();
  virtualCallOfLocal();
  largerThanAnyGroup();
  moreThanGroupMemory();
}
