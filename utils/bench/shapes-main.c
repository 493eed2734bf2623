/* Times one contender on the loops of shapes-kernels.h, with the usage and output of main.c. */
#include "harness.h"
#include "shapes-kernels.h"

int main(int argc, char **argv) {
  if (argc < 2) return fprintf(stderr, "usage: %s small|large [kernel]\n", argv[0]), 2;
  large = !strcmp(argv[1], "large");
  only = argv[2];

  if (wanted("sgemm_tiled")) {
    int n = large ? 4096 : 384;
    float *c = output(F32, n * n), *a = resident(F32, n * n), *b = resident(F32, n * n);
    TIME("sgemm_tiled", 5, sgemm_tiled(c, a, b, n));
  }
  if (wanted("root_product")) {
    int n = large ? 1500 : 250;
    float *c = output(F32, n * n), *a = resident(F32, n * n), *b = resident(F32, n * n);
    TIME("root_product", 5, root_product(c, a, b, n));
  }
  if (wanted("few_sums")) {
    int n = large ? 1001 : 301, sources = large ? 20011 : 5003;
    float *force = output(F32, n), *at = resident(F32, n), *from = resident(F32, sources);
    TIME("few_sums", 5, few_sums(force, at, from, n, sources));
  }
  if (wanted("long_rows")) {
    int rows = 130, cols = large ? 500000 : 20000;
    float *sums = output(F32, rows), *in = resident(F32, rows * cols);
    TIME("long_rows", 11, long_rows(sums, in, rows, cols));
  }
  if (wanted("row_array")) {
    int rows = large ? 60013 : 2003, cols = 1000;
    float *out = output(F32, rows * cols), *in = resident(F32, rows * cols);
    TIME("row_array", 11, row_array(out, in, rows, cols));
  }
  if (wanted("record_hash")) {
    int n = large ? 4000037 : 200003;
    int *out = output(I32, n), *records = resident(I32, n * RECORD_WORDS);
    TIME("record_hash", 11, record_hash(out, records, n));
  }
  if (wanted("short_steps")) {
    int n = 30011;
    float *level = resident(F32, n), *input = resident(F32, n);
    TIME("short_steps", 5, short_steps(level, input, n, large ? 2000 : 200));
  }
  if (wanted("pipeline")) {
    int n = large ? 40000003 : 1000003;
    float *out = resident(F32, n), *between = resident(F32, n), *in = resident(F32, n);
    TIME("pipeline", 31, pipeline(out, between, in, n, 10));
  }
}
