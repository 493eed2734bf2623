// OpenMP's data constructs, with members, templates and lambdas.
// E2E: -qopenmp-offload=gfx
#include "check.h"
#include <utility>

template <typename T> struct Vector {
  T *data;
  int size;

  Vector(T *data, int size) : data(data), size(size) {
#pragma omp target enter data map(to : this[0 : 1], this->data[0 : size])
  }
  ~Vector() {
#pragma omp target exit data map(from : data[0 : size])
#pragma omp target exit data map(delete : this[0 : 1])
  }
  void add(T amount) {
#pragma omp target simd map(tofrom : data[ : size]) firstprivate(amount)
    for (int i = 0; i < size; i++)
      data[i] += amount;
  }
};

struct Sizes {
  int count, unused;
};

int main() {
  const int n = 50;
  int *a = new_ints(n), *b = new_ints(n), *order = new_ints(n);
  {
    Vector<int> v(a, n);
    v.add(3);
#pragma omp target update from(a[10 : 5])
    SHOW_N(a + 10, 5);
    v.add(4);
    // The host's bytes replace results that are still on the device.
    a[7] = 1000;
#pragma omp target update to(a[7])
    v.add(5);
  }
  SHOW_N(a, n);

  for (int i = 0; i < n; i++)
    order[i] = (i * 7 + 3) % n;
  Sizes sizes = {n, 0}, *now = &sizes;
  auto step = [&](int *to, int *from, int *index, Sizes *limit) {
#pragma omp target teams distribute
    for (int i = 0; i < limit->count; i++)
      to[i] = from[index[i]] + i;
  };
  int *first = a, *second = b;
#pragma omp target data map(first[ : n], second[ : n], now[ : 1]) map(to : order[ : n])
  for (int pass = 0; pass < 3; pass++) {
    step(second, first, order, now);
    std::swap(first, second);
    // The next loop's limit is now newer on the device.
#pragma omp target
    now->count -= 5;
  }
  SHOW_N(a, n);
  SHOW_N(b, n);
  SHOW(sizes);
}
