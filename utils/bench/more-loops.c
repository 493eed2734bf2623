/* The eight further kernels as plain loops, for gfx-offload and OpenMP. */
#include "more-kernels.h"
#include "pragmas.h"

/* Double precision, with the second operand transposed. */
void dgemm_nt(double *c, const double *a, const double *b, int rows, int cols, int depth) {
  OFFLOAD(2)
  cilk_for (int i = 0; i < rows; i++)
    cilk_for (int j = 0; j < cols; j++) {
      double sum = 0;
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[j * depth + k];
      c[i * cols + j] = sum;
    }
}

/* The matrix is column-major. */
void dgemv_columns(double *y, const double *a, const double *x, int rows, int cols) {
  OFFLOAD_FLAT
  cilk_for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int j = 0; j < cols; j++)
      sum += a[j * rows + i] * x[j];
    y[i] = sum;
  }
}

/* Column-major and in place, with only the outer loop marked. */
void rank1_update(float *a, const float *x, const float *y, float scale, int rows, int cols) {
  OFFLOAD(1)
  cilk_for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      a[j * rows + i] += scale * x[i] * y[j];
}

/* An array of structs, in place. */
void particles(struct Particle *p, float dt, int n) {
  OFFLOAD_FLAT
  cilk_for (int i = 0; i < n; i++) {
    float pull = dt / (1 + p[i].mass);
    p[i].vx -= pull * p[i].x, p[i].vy -= pull * p[i].y, p[i].vz -= pull * p[i].z;
    p[i].x += dt * p[i].vx, p[i].y += dt * p[i].vy, p[i].z += dt * p[i].vz;
  }
}

/* Three passes over each row. */
void softmax(float *out, const float *in, int rows, int cols) {
  OFFLOAD(1)
  cilk_for (int i = 0; i < rows; i++) {
    float top = -INFINITY, sum = 0;
    SIMD_MAX(top)
    for (int j = 0; j < cols; j++)
      top = in[i * cols + j] > top ? in[i * cols + j] : top;
    SIMD_SUM(sum)
    for (int j = 0; j < cols; j++) {
      out[i * cols + j] = expf(in[i * cols + j] - top);
      sum += out[i * cols + j];
    }
    for (int j = 0; j < cols; j++)
      out[i * cols + j] /= sum;
  }
}

float value_range(const float *in, long n) {
  float low = INFINITY, high = -INFINITY;
  OFFLOAD_RANGE(low, high)
  cilk_for (long i = 0; i < n; i++) {
    low = in[i] < low ? in[i] : low;
    high = in[i] > high ? in[i] : high;
  }
  return high - low;
}

void bin_values(int *counts, const double *in, long n) {
#ifdef OMP_HOST
#pragma omp parallel for reduction(+ : counts[0 : BINS])
  for (long i = 0; i < n; i++)
    counts[(int)(in[i] * (BINS - 1))]++;
#else
  OFFLOAD(1)
  cilk_for (long i = 0; i < n; i++)
    __atomic_fetch_add(&counts[(int)(in[i] * (BINS - 1))], 1, __ATOMIC_RELAXED);
#endif
}

void fir(float *out, const float *in, const float *taps, int tap_count, int n) {
  OFFLOAD_FLAT
  cilk_for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < tap_count; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}
