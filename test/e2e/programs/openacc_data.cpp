// OpenACC's data in classes, and in structs with pointer members.
// E2E: -qopenacc
#include "../Inputs/check.h"

constexpr int N = 100;

template <typename T> struct Vector {
  explicit Vector(int size) : items(new T[size]), size(size) {
    FILL(items, size);
#pragma acc enter data copyin(this[0 : 1], items[0 : size])
  }
  ~Vector() {
#pragma acc exit data delete (items[0 : size], this[0 : 1])
    delete[] items;
  }
#pragma acc routine seq
  T &operator[](int i) { return items[i]; }

  T scale(T factor) {
    T sum = 0;
#pragma acc parallel loop present(items[0 : size]) reduction(+ : sum)
    for (int i = 0; i < size; i++)
      sum += (*this)[i] *= factor;
#pragma acc update self(items[0 : size])
    return sum;
  }

  T *items;
  int size;
};

struct Pair {
  int count, *to, *from;
};

static void members(Pair *pair) {
#pragma acc declare copyin(pair->from[0 : N])
#pragma acc data copy(pair[0 : 1], pair->to[0 : N])
  for (int half = 0; half < 2; half++) {
#pragma acc kernels loop async(half)
#pragma omp parallel for
    for (int i = half; i < pair->count; i += 2)
      pair->to[i] += pair->from[i];
  }
#pragma acc wait
}

int main() {
  Vector<int> whole(N);
  Vector<float> real(N);
  const float sums[] = {float(whole.scale(3)), real.scale(2)};
  SHOW(sums);
  SHOW_N(whole.items, N);
  SHOW_N(real.items, N);
  Pair pair = {N, new_ints(N), new_ints(N)};
  members(&pair);
  SHOW_N(pair.to, N);
}
