// Ranges that coincide, overlap, touch, or start at odd addresses. Code that
// was compiled for one arrangement must not serve another.
#include "check.h"

static void update_twice(int *a, int *b, int n) {
#pragma offload target(gfx) inout(a, b : length(n))
  cilk_for (int i = 0; i < n; i++) {
    a[i] += 1;
    b[i] *= 2;
    a[i] += b[i];
  }
}

static void from_neighbours(int *out, const int *in, int pairs) {
#pragma offload target(gfx) in(in : length(2 * pairs))                         \
    out(out : length(2 * pairs - 1))
  cilk_for (int i = 0; i < pairs; i++)
    out[2 * i] = in[2 * i] * 7;
}

static void invert(unsigned char *out, const unsigned char *in, int n) {
#pragma offload target(gfx) pin(in, out : length(n))
  cilk_for (int i = 0; i < n; i++)
    out[i] = ~in[i];
}

int main(void) {
  int n = 128, *values = new_ints(2 * n);
  update_twice(values, values + n, n);
  SHOW_N(values, 2 * n);
  update_twice(values, values, n);
  SHOW_N(values, 2 * n);
  from_neighbours(values + 1, values, n);
  SHOW_N(values, 2 * n);

  unsigned char *bytes = aligned_alloc(4096, 4096);
  FILL(bytes, 4096);
  invert(bytes + 1024, bytes, 1024);
  SHOW_N(bytes, 4096);
  invert(bytes + 1027, bytes + 3, 1024);
  SHOW_N(bytes, 4096);
}
