// The loops of shapes-kernels.h as hand-written CUDA, in the manner of kernels.cu.
#include "shapes-kernels.h"
#include <cub/block/block_reduce.cuh>

#include "launch.cuh" // After CUB, which uses R as a name.

// A block computes 128 x 128 results from slices in shared memory, and a thread 8 x 8.
__global__ __launch_bounds__(256, 2) void sgemm_tiled_k(float *R c, const float *R a,
                                                        const float *R b, int n) {
  __shared__ __align__(16) float left[8][132], right[8][128];
  const int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
  a += (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
  b += t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
  float sum[8][8] = {};
  float4 next_a = *(const float4 *)a, next_b = *(const float4 *)b;
  for (int first = 0; first < n; first += 8) {
    __syncthreads();
    for (int k = 0; k < 4; k++) left[t % 2 * 4 + k][t / 2] = (&next_a.x)[k];
    *(float4 *)&right[t / 32][t % 32 * 4] = next_b;
    __syncthreads();
    if (first + 8 < n)
      next_a = *(const float4 *)(a + first + 8), next_b = *(const float4 *)(b + (first + 8) * n);
#pragma unroll
    for (int k = 0; k < 8; k++)
#pragma unroll
      for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++)
          sum[i][j] += left[k][y + i / 4 * 64 + i % 4] * right[k][x + j / 4 * 64 + j % 4];
  }
  c += (blockIdx.y * 128 + y) * n + blockIdx.x * 128 + x;
#pragma unroll
  for (int i = 0; i < 8; i++)
#pragma unroll
    for (int j = 0; j < 8; j += 4)
      *(float4 *)&c[(i / 4 * 64 + i % 4) * n + j * 16] =
          make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
}
void sgemm_tiled(float *c, const float *a, const float *b, int n) {
  sgemm_tiled_k<<<dim3(n / 128, n / 128), 256>>>(c, a, b, n), finish();
}
__global__ void root_product_k(float *R c, const float *R a, const float *R b, int n) {
  int i = Y, j = X;
  if (i >= n || j >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += sqrtf(a[i * n + k] * b[k * n + j]);
  c[i * n + j] = sum;
}
void root_product(float *c, const float *a, const float *b, int n) {
  root_product_k<<<grid(n), tile>>>(c, a, b, n), finish();
}
__global__ void few_sums_k(float *R force, const float *R at, const float *R from, int n,
                           int sources) {
  int i = X;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < sources; j++) sum += expf(at[i] * from[j]) / (1 + from[j]);
  force[i] = sum;
}
void few_sums(float *force, const float *at, const float *from, int n, int sources) {
  few_sums_k<<<blocks(n, 32), 32>>>(force, at, from, n, sources), finish();
}

// A block per row.
__global__ void long_rows_k(float *R sums, const float *R in, int cols) {
  using BlockReduce = cub::BlockReduce<float, 1024>;
  __shared__ BlockReduce::TempStorage storage;
  float sum = 0;
  for (int j = threadIdx.x; j < cols; j += 1024) sum += in[blockIdx.x * cols + j];
  sum = BlockReduce(storage).Sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
void long_rows(float *sums, const float *in, int rows, int cols) {
  long_rows_k<<<rows, 1024>>>(sums, in, cols), finish();
}
__global__ void row_array_k(float *R out, const float *R in, int cols) {
  __shared__ float row[ROW_MOST];
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  for (int j = threadIdx.x; j < cols; j += 256) row[j] = in[j] * in[j];
  __syncthreads();
  for (int j = threadIdx.x; j < cols; j += 256) out[j] = row[j] + row[cols - 1 - j];
}
void row_array(float *out, const float *in, int rows, int cols) {
  row_array_k<<<rows, 256>>>(out, in, cols), finish();
}
__global__ void record_hash_k(int *R out, const int *R records, int n) {
  int i = X;
  if (i >= n) return;
  const int *word = records + i * RECORD_WORDS;
  unsigned hash = 1, left = *word % RECORD_WORDS;
  while (left-- > 0) hash = (hash ^ *++word) * 16777619;
  out[i] = hash >> 12;
}
void record_hash(int *out, const int *records, int n) {
  record_hash_k<<<blocks(n), 256>>>(out, records, n), finish();
}
__global__ void short_step_k(float *R level, const float *R input, int n) {
  int i = X;
  if (i < n) level[i] += (input[i] - level[i]) * 0.001f;
}
void short_steps(float *level, const float *input, int n, int steps) {
  for (int step = 0; step < steps; step++) short_step_k<<<blocks(n), 256>>>(level, input, n);
  finish();
}
__global__ void produce_k(float *R between, const float *R in, const float *R out, int n) {
  int i = X;
  if (i < n) between[i] = in[i] * in[i] - out[i];
}
__global__ void consume_k(float *R out, const float *R between, const float *R in, int n) {
  int i = X;
  if (i < n) out[i] += 0.25f * between[i] + in[i];
}
void pipeline(float *out, float *between, const float *in, int n, int rounds) {
  for (int round = 0; round < rounds; round++) {
    produce_k<<<blocks(n), 256>>>(between, in, out, n);
    consume_k<<<blocks(n), 256>>>(out, between, in, n);
  }
  finish();
}
