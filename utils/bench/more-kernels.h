/* Eight loops of other shapes. Each call returns when its result is complete. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct Particle { float x, y, z, vx, vy, vz, mass; };
enum { BINS = 1000 };

void dgemm_nt(double *c, const double *a, const double *b, int rows, int cols, int depth);
void dgemv_columns(double *y, const double *a, const double *x, int rows, int cols);
void rank1_update(float *a, const float *x, const float *y, float scale, int rows, int cols);
void particles(struct Particle *p, float dt, int n);
void softmax(float *out, const float *in, int rows, int cols);
float value_range(const float *in, long n);
/* Adds to the counts. Every value lies in [0, 1]. */
void bin_values(int *counts, const double *in, long n);
void fir(float *out, const float *in, const float *taps, int tap_count, int n);

#ifdef __cplusplus
}
#endif
