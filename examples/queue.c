// Queues one kernel twice. The second call reads the first one's output, which
// never leaves the GPU in between.
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>
#include <stdio.h>

#define N 100000

static float a[N], b[N], c[N], d[N];

__declspec(target(gfx_kernel)) void add(const float *x, const float *y,
                                        float *sum, int n) {
  cilk_for (int i = 0; i < n; i++)
    sum[i] = x[i] + y[i];
}

int main(void) {
  // clang-format off
  a[0:N] = 1;
  b[0:N] = 1;
  c[0:N] = 1;
  d[0:N] = 1;
  // clang-format on

  float *arrays[] = {a, b, c, d};
  for (int k = 0; k < 4; k++)
    _GFX_share(arrays[k], sizeof a);

  _GFX_enqueue("add", a, b, c, N);
  _GFX_enqueue("add", c, a, d, N);
  _GFX_wait();

  for (int k = 0; k < 4; k++)
    _GFX_unshare(arrays[k]);

  if (_GFX_get_last_error() != GFX_SUCCESS) {
    fprintf(stderr, "%s\n", _GFX_get_last_error_message());
    return 1;
  }
  int correct = 1;
  for (int i = 0; i < N; i++)
    correct &= c[i] == 2 && d[i] == 3;
  printf("Device: %s\n", _GFX_get_device_name());
  printf("%d sums, twice: %s\n", N, correct ? "correct" : "WRONG");
  return !correct;
}
