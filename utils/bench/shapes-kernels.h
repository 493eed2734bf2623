/* Shapes that other people's programs have shown to matter. Each call returns when its result is
   complete. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum { ROW_MOST = 1024, RECORD_WORDS = 16 };

/* Against a tiled kernel. n is a multiple of 128. */
void sgemm_tiled(float *c, const float *a, const float *b, int n);
void root_product(float *c, const float *a, const float *b, int n);
void few_sums(float *force, const float *at, const float *from, int n, int sources);
void long_rows(float *sums, const float *in, int rows, int cols);
void row_array(float *out, const float *in, int rows, int cols);
void record_hash(int *out, const int *records, int n);
void short_steps(float *level, const float *input, int n, int steps);
void pipeline(float *out, float *between, const float *in, int n, int rounds);

#ifdef __cplusplus
}
#endif
