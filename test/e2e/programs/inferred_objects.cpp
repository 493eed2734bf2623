// Loops with no data clause find their arrays through objects.
// E2E: -std=c++20
#include "fenced.h"
#include <memory>
#include <span>
#include <vector>

/// Puts a vector's elements just before an inaccessible page.
template <typename T> struct Fenced {
  using value_type = T;
  T *allocate(size_t count) { return reinterpret_cast<T *>(fenced() + N) - count; }
  void deallocate(T *, size_t) {}
  bool operator==(const Fenced &) const = default;
};
using Vector = std::vector<int, Fenced<int>>;

struct Grid {
  int *data = fenced(), *next = fenced();
  int rows = ROWS, columns = COLUMNS;

  int &at(int i, int j) { return data[i * columns + j]; }

  void smooth() {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < rows; i++)
      cilk_for (int j = 0; j < columns; j++)
        next[i * columns + j] =
            (i > 0 ? at(i - 1, j) : 0) + (j + 1 < columns ? at(i, j + 1) : 0);
  }

  void clamp() {
#pragma offload target(gfx)
    cilk_for (int i = 0; i < rows * columns; i++)
      if (next[i] < 0)
        this->data[i] = 0;
  }
};

static void differences(const Vector &from, Vector &to) {
#pragma offload target(gfx)
  cilk_for (size_t i = 0; i < from.size(); i++)
    to[i] = from[i] - (i ? from[i - 1] : 0);
}

static void halves(std::span<const int> from, std::span<int> to) {
#pragma offload target(gfx)
  cilk_for (size_t i = 0; i < to.size(); i++)
    to[i] += from[i / 2];
}

static void iterators(Vector &values) {
#pragma offload target(gfx)
  cilk_for (auto it = values.begin(); it != values.end(); ++it)
    *it *= 3;
}

static void reversed(const Vector &from, Vector &to) {
#pragma offload target(gfx)
  cilk_for (auto it = from.rbegin(); it < from.rend(); it += 3)
    to[it - from.rbegin()] = *it;
}

template <typename Body> static void forEach(int count, Body body) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < count; i++)
    body(i);
}

static void insideLambda(int *from, int *to, int count) {
  [&] {
#pragma offload target(gfx)
    cilk_for (int i = count - 1; i >= 0; i--)
      to[i] ^= from[count - 1 - i];
  }();
}

// The span of 'small' runs over malloc's records and the other blocks.
static void onTheHeap(const Vector &keys) {
  std::vector<int> small(6, 1), neighbour(50, 2);
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    if (keys[i] == 1000)
      small[i] = neighbour[i] + i;
  SHOW_N(small.data(), 6);
  SHOW_N(neighbour.data(), 50);
}

int main() {
  auto grid = std::make_unique<Grid>();
  grid->smooth();
  grid->clamp();
  SHOW_N(grid->data, N);
  SHOW_N(grid->next, N);

  Vector a(grid->next, grid->next + N), b(N);
  differences(a, b);
  halves(std::span(a).last(N / 2), b);
  iterators(b);
  reversed(b, a);
  int *p = fenced();
  forEach(N, [=, &a](int i) { p[i] += a[N - 1 - i]; });
  insideLambda(p, b.data(), N);
  SHOW_N(a.data(), N);
  SHOW_N(b.data(), N);

  Vector keys(N);
  keys[0] = keys[5] = 1000;
  onTheHeap(keys);
}
