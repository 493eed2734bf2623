/* The loops of shapes-kernels.h, for gfx-offload and OpenMP. */
#include "pragmas.h"
#include "shapes-kernels.h"

void sgemm_tiled(float *c, const float *a, const float *b, int n) {
  OFFLOAD(2)
  cilk_for (int i = 0; i < n; i++)
    cilk_for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

/* A matrix product with a math call in its sum. */
void root_product(float *c, const float *a, const float *b, int n) {
  OFFLOAD(2)
  cilk_for (int i = 0; i < n; i++)
    cilk_for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += sqrtf(a[i * n + k] * b[k * n + j]);
      c[i * n + j] = sum;
    }
}

/* Too few iterations to fill a GPU, each with a long sum that must keep its order. */
void few_sums(float *force, const float *at, const float *from, int n, int sources) {
  OFFLOAD(1)
  cilk_for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < sources; j++)
      sum += expf(at[i] * from[j]) / (1 + from[j]);
    force[i] = sum;
  }
}

void long_rows(float *sums, const float *in, int rows, int cols) {
  TEAMS
  cilk_for (int i = 0; i < rows; i++) {
    float sum = 0;
    THREADS_SUM(sum)
    for (int at = i * cols; at < (i + 1) * cols; at++)
      sum += in[at];
    sums[i] = sum;
  }
}

/* The threads of a row exchange values through its local array. */
void row_array(float *out, const float *in, int rows, int cols) {
  TEAMS
  cilk_for (int i = 0; i < rows; i++) {
    float row[ROW_MOST];
    THREADS (int j = 0; j < cols; j++)
      row[j] = in[i * cols + j] * in[i * cols + j];
    THREADS (int j = 0; j < cols; j++)
      out[i * cols + j] = row[j] + row[cols - 1 - j];
  }
}

/* A pointer walks through each record, for as far as its first word says. */
void record_hash(int *out, const int *records, int n) {
  OFFLOAD_FLAT
  cilk_for (int i = 0; i < n; i++) {
    const int *word = records + i * RECORD_WORDS;
    unsigned hash = 1, left = *word % RECORD_WORDS;
    while (left-- > 0)
      hash = (hash ^ *++word) * 16777619;
    out[i] = hash >> 12;
  }
}

void short_steps(float *level, const float *input, int n, int steps) {
  for (int step = 0; step < steps; step++) {
    OFFLOAD_FLAT
    cilk_for (int i = 0; i < n; i++)
      level[i] += (input[i] - level[i]) * 0.001f;
  }
}

/* A producer and its consumer. */
void pipeline(float *out, float *between, const float *in, int n, int rounds) {
  for (int round = 0; round < rounds; round++) {
    OFFLOAD_FLAT
    cilk_for (int i = 0; i < n; i++)
      between[i] = in[i] * in[i] - out[i];
    OFFLOAD_FLAT
    cilk_for (int i = 0; i < n; i++)
      out[i] += 0.25f * between[i] + in[i];
  }
}
