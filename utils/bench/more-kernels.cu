// The eight further kernels as hand-written CUDA, in the manner of kernels.cu.
#include "more-kernels.h"
#include <cub/block/block_reduce.cuh>

#include "launch.cuh" // After CUB, which uses R as a name.

using BlockReduce = cub::BlockReduce<float, 256>;
struct Min { __device__ float operator()(float a, float b) const { return fminf(a, b); } };
struct Max { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };
static const int resident_blocks = 132 * 8;

__global__ void dgemm_nt_k(double *R c, const double *R a, const double *R b, int rows, int cols,
                           int depth) {
  int i = Y, j = X;
  if (i >= rows || j >= cols) return;
  double sum = 0;
  for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[j * depth + k];
  c[i * cols + j] = sum;
}
void dgemm_nt(double *c, const double *a, const double *b, int rows, int cols, int depth) {
  dgemm_nt_k<<<dim3(blocks(cols, 32), blocks(rows, 8)), tile>>>(c, a, b, rows, cols, depth), finish();
}
__global__ void dgemv_columns_k(double *R y, const double *R a, const double *R x, int rows, int cols) {
  int i = X;
  if (i >= rows) return;
  double sum = 0;
  for (int j = 0; j < cols; j++) sum += a[j * rows + i] * x[j];
  y[i] = sum;
}
void dgemv_columns(double *y, const double *a, const double *x, int rows, int cols) {
  dgemv_columns_k<<<blocks(rows, 128), 128>>>(y, a, x, rows, cols), finish();
}
__global__ void rank1_update_k(float *R a, const float *R x, const float *R y, float scale, int rows) {
  int i = X, j = blockIdx.y;
  if (i < rows) a[j * rows + i] += scale * x[i] * y[j];
}
void rank1_update(float *a, const float *x, const float *y, float scale, int rows, int cols) {
  rank1_update_k<<<dim3(blocks(rows), cols), 256>>>(a, x, y, scale, rows), finish();
}
__global__ void particles_k(Particle *R p, float dt, int n) {
  int i = X;
  if (i >= n) return;
  float pull = dt / (1 + p[i].mass);
  p[i].vx -= pull * p[i].x, p[i].vy -= pull * p[i].y, p[i].vz -= pull * p[i].z;
  p[i].x += dt * p[i].vx, p[i].y += dt * p[i].vy, p[i].z += dt * p[i].vz;
}
void particles(Particle *p, float dt, int n) { particles_k<<<blocks(n), 256>>>(p, dt, n), finish(); }

// A block per row.
__global__ void softmax_k(float *R out, const float *R in, int cols) {
  __shared__ BlockReduce::TempStorage storage;
  __shared__ float row_top, row_sum;
  in += blockIdx.x * cols, out += blockIdx.x * cols;
  float top = -INFINITY, sum = 0;
  for (int j = threadIdx.x; j < cols; j += 256) top = fmaxf(top, in[j]);
  top = BlockReduce(storage).Reduce(top, Max());
  if (threadIdx.x == 0) row_top = top;
  __syncthreads();
  for (int j = threadIdx.x; j < cols; j += 256) sum += out[j] = expf(in[j] - row_top);
  sum = BlockReduce(storage).Sum(sum);
  if (threadIdx.x == 0) row_sum = sum;
  __syncthreads();
  for (int j = threadIdx.x; j < cols; j += 256) out[j] /= row_sum;
}
void softmax(float *out, const float *in, int rows, int cols) {
  softmax_k<<<rows, 256>>>(out, in, cols), finish();
}

// Each block leaves its least and greatest value, and the host combines them.
__global__ void value_range_k(float2 *R ranges, const float *R in, long n) {
  __shared__ BlockReduce::TempStorage lows, highs;
  float low = INFINITY, high = -INFINITY;
  for (long i = X; i < n; i += gridDim.x * 256L) low = fminf(low, in[i]), high = fmaxf(high, in[i]);
  low = BlockReduce(lows).Reduce(low, Min()), high = BlockReduce(highs).Reduce(high, Max());
  if (threadIdx.x == 0) ranges[blockIdx.x] = make_float2(low, high);
}
float value_range(const float *in, long n) {
  static float2 *device, host[resident_blocks];
  if (!device) CHECK(cudaMalloc(&device, sizeof host));
  value_range_k<<<resident_blocks, 256>>>(device, in, n);
  CHECK(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
  float low = INFINITY, high = -INFINITY;
  for (float2 range : host) low = fminf(low, range.x), high = fmaxf(high, range.y);
  return high - low;
}
__global__ void bin_values_k(int *R counts, const double *R in, long n) {
  __shared__ int local[BINS];
  for (int b = threadIdx.x; b < BINS; b += 256) local[b] = 0;
  __syncthreads();
  for (long i = X; i < n; i += gridDim.x * 256L) atomicAdd(&local[(int)(in[i] * (BINS - 1))], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += 256) atomicAdd(&counts[b], local[b]);
}
void bin_values(int *counts, const double *in, long n) {
  bin_values_k<<<resident_blocks, 256>>>(counts, in, n), finish();
}
__global__ void fir_k(float *R out, const float *R in, const float *R taps, int tap_count, int n) {
  int i = X;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < tap_count; k++) sum += taps[k] * in[i + k];
  out[i] = sum;
}
void fir(float *out, const float *in, const float *taps, int tap_count, int n) {
  fir_k<<<blocks(n), 256>>>(out, in, taps, tap_count, n), finish();
}
