/* Times one contender on the eight further loops, with the usage and output of main.c. */
#include "harness.h"
#include "more-kernels.h"

int main(int argc, char **argv) {
  if (argc < 2) return fprintf(stderr, "usage: %s small|large [kernel]\n", argv[0]), 2;
  large = !strcmp(argv[1], "large");
  only = argv[2];

  if (wanted("dgemm_nt")) {
    int rows = large ? 1101 : 401, cols = large ? 1203 : 443, depth = large ? 1001 : 375;
    double *c = output(F64, rows * cols), *a = resident(F64, rows * depth);
    double *b = resident(F64, cols * depth);
    TIME("dgemm_nt", 5, dgemm_nt(c, a, b, rows, cols, depth));
  }
  if (wanted("dgemv_columns")) {
    int rows = large ? 120011 : 12007, cols = large ? 1001 : 501;
    double *y = output(F64, rows), *a = resident(F64, rows * cols), *x = resident(F64, cols);
    TIME("dgemv_columns", 11, dgemv_columns(y, a, x, rows, cols));
  }
  if (wanted("rank1_update")) {
    int rows = large ? 13001 : 3301, cols = large ? 9999 : 2999;
    float *a = resident(F32, rows * cols), *x = resident(F32, rows), *y = resident(F32, cols);
    TIME("rank1_update", 11, rank1_update(a, x, y, 0.1f, rows, cols));
  }
  if (wanted("particles")) {
    int n = large ? 20000003 : 1500007;
    struct Particle *p = resident(F32, n * (sizeof *p / sizeof(float)));
    TIME("particles", 11, particles(p, 0.01f, n));
  }
  if (wanted("softmax")) {
    int rows = large ? 50021 : 2003, cols = 2001;
    float *out = output(F32, rows * cols), *in = resident(F32, rows * cols);
    TIME("softmax", 5, softmax(out, in, rows, cols));
  }
  if (wanted("value_range")) {
    long n = large ? 250000013 : 10000019;
    /* The fingerprint is this small array's, scaled by the result. */
    random_array(F32, 256);
    float *in = random_array(F32, n);
    in[n / 3] = 5, in[n - 1] = -3;
    in = upload();
    TIME("value_range", 11, result = value_range(in, n));
  }
  if (wanted("bin_values")) {
    long n = large ? 130000001 : 10000019;
    int *counts = resident(I32, BINS);
    double *in = resident(F64, n);
    TIME("bin_values", 5, bin_values(counts, in, n));
  }
  if (wanted("fir")) {
    int n = large ? 50000017 : 2000003, tap_count = 61;
    float *out = output(F32, n), *in = resident(F32, n + tap_count - 1);
    float *taps = resident(F32, tap_count);
    TIME("fir", 5, fir(out, in, taps, tap_count, n));
  }
}
