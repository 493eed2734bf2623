// Loops in member functions, templates and lambdas.
// E2E: rounds
#include "check.h"

class Signal {
public:
  Signal(int size, float gain)
      : samples(new_floats(size)), size(size), gain(gain) {}

  void amplify() {
#pragma offload target(gfx) inout(samples : length(size))
    cilk_for (int i = 0; i < size; i++)
      samples[i] = scaled(samples[i]);
    SHOW_N(samples, size);
  }

private:
  float scaled(float sample) const { return gain * sample; }

  float *samples;
  int size;
  float gain;
};

template <typename T, typename Function>
void transform(T *values, long n, const Function &function) {
#pragma offload target(gfx) pin(values : length(n))
  cilk_for (long i = 0; i < n; i++)
    values[i] = function(values[i]);
  SHOW_N(values, n);
}

int main() {
  Signal(130, 1.7f).amplify();

  int n = 99, offset = 12;
  transform(new_ints(n), n, [&](int value) { return value * n + offset; });
  transform(new_floats(n), n, [offset](auto value) { return value / offset; });

  int *a = new_ints(n);
  auto count_above = [&](const int &threshold) {
    int count = 0;
#pragma offload target(gfx) in(a : length(n))
    cilk_for (int i = 0; i < n; i++)
      count += a[i] > threshold;
    return count;
  };
  printf("%d\n", count_above(offset));
}
