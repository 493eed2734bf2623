// What a target loop's header and scalars mean, however they are spelt.
// E2E: -qopenmp-offload=gfx
#include "check.h"
#include <algorithm>
#include <array>
#include <valarray>
#include <vector>

static int hits[64];

#define OMP(...) PRAGMA(omp __VA_ARGS__)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define MARK(start, limit, step)                                               \
  OMP(target teams distribute parallel for)                                    \
  for (int k = start; k < limit; k += step)                                    \
  hits[k]++

struct Bounds {
  int first = 0, last = 0, pace = 64;

  int size() const { return last - first; }
  void grow() {
#pragma omp target
    first += 1, last += 9, pace = 2;
  }
  void mark() {
    grow();
    MARK(first, last, pace);
    grow();
    MARK(0, size(), 1);
  }
};

static int lastOf(Bounds copy) { return copy.last; }

static void limits() {
  Bounds bounds, *pointer = &bounds;
  int &last = bounds.last;
#pragma omp target data map(bounds)
  {
    bounds.mark();
    bounds.grow();
    MARK(0, *(&pointer->last), 1);
    bounds.grow();
    MARK(0, std::min(pointer[0].last, 60), 1);
    bounds.grow();
    MARK(0, lastOf(bounds), 1);
    bounds.grow();
    MARK(0, last, 1);
  }
  SHOW(hits);
}

struct Counter {
  int value = 0;
  Counter &operator+=(int amount) { return value += amount, *this; }
};

// A scalar is copied, and a class is mapped.
template <typename T> static void bump(T &x, int *out) {
#ifdef SERIAL
  if (sizeof(T) != sizeof(Counter)) {
    *out = 1;
    return;
  }
#endif
#pragma omp target map(from : out[ : 1])
  x += 5, *out = 1;
}

static void scalars() {
  long number = 1;
  Counter counter;
  int out[4] = {}, mapped = 2, captured = 3, *cursor = out, *&alias = cursor;
  bump(number, out);
  bump(counter, out);
  printf("%ld %d\n", number, counter.value);

  __complex__ float z = 1;
  [&] {
#pragma omp target map(mapped, out)
    {
      mapped += ++captured;
      z += 2;
      out[1] = __real__ z;
      out[2] = ++alias != nullptr;
    }
  }();
#ifdef SERIAL
  captured = 3, z = 1, cursor = out;
#endif
  printf("%d %d %g %d\n", mapped, captured, __real__ z, int(cursor - out));
  SHOW(out);
}

template <typename Range> static void increment(Range &range) {
#pragma omp target teams distribute parallel for
  for (auto &x : range)
    x += 2;
}

static void ranges() {
  std::vector<int> v(100, 1);
  std::valarray<int> free(4, 30);
  std::array<int, 3> none[2][5] = {};
  int plain[20] = {5}, begin = 3, end = 4, sum = 0;
  increment(v);
  increment(free);
  increment(plain);
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (const int x : v)
    sum += x * begin + end;
#pragma omp target teams distribute parallel for collapse(2)
  for (auto &row : none)
    for (auto &[a, b, c] : row)
      a = 1, b = 2, c = 3;
#pragma offload target(gfx)
  cilk_for (int &x : plain)
    x *= 3;
  SHOW_N(v.data(), 100);
  SHOW_N(&free[0], 30);
  SHOW(plain);
  SHOW(none);
  SHOW(sum);
}

// The count is known only at run time, and is 1.
static void one_thread(int threads) {
  static int rows[4][500];
#pragma omp target teams distribute
  for (int y = 0; y < 4; y++) {
#pragma omp parallel for num_threads(threads)
    for (int x = 1; x < 500; x++)
      rows[y][x] = rows[y][x - 1] + y;
  }
  SHOW(rows[3][499]);
}

int main() {
  one_thread(1);
  limits();
  scalars();
  ranges();
}
