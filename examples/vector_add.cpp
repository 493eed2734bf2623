// Adds two vectors on the GPU, or on all cores if there is none.
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>

#include <cstdio>
#include <vector>

void add(const float *a, const float *b, float *c, long n) {
#pragma offload target(gfx) pin(a, b, c : length(n))
  cilk_for (long i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

int main() {
  const long n = 1'000'000;
  std::vector<float> a(n), b(n), c(n);
  for (long i = 0; i < n; i++) {
    a[i] = i;
    b[i] = 2 * i + 1;
  }

  add(a.data(), b.data(), c.data(), n);

  bool correct = true;
  for (long i = 0; i < n; i++)
    correct &= c[i] == 3 * i + 1;
  std::printf("Device: %s\n", _GFX_get_device_name());
  std::printf("%ld sums: %s\n", n, correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
