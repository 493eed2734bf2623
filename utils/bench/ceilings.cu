// Measures the ceilings of the roofline and prints them as JSON, per second.
#include "launch.cuh"

static const int chains = 16, steps = 8192, fma_blocks = 132 * 64;

template <class T> __global__ void fma_k(T *out, T factor) {
  T x[chains], sum = 0;
  for (int c = 0; c < chains; c++) x[c] = threadIdx.x + c;
#pragma unroll 32
  for (int step = 0; step < steps; step++)
    for (int c = 0; c < chains; c++) x[c] = x[c] * factor + T(1);
  for (int c = 0; c < chains; c++) sum += x[c];
  out[X] = sum;
}

// The best of ten runs, in seconds.
template <class Work> static double seconds(Work work) {
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  float best = INFINITY, ms;
  for (int run = 0; run < 10; run++) {
    CHECK(cudaEventRecord(start));
    work();
    CHECK(cudaEventRecord(stop));
    finish();
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    best = fminf(best, ms);
  }
  return best / 1e3;
}

template <class T> static double flops(void *out) {
  return 2.0 * chains * steps * fma_blocks * 256 /
         seconds([=] { fma_k<T><<<fma_blocks, 256>>>((T *)out, T(0.5)); });
}

int main() {
  size_t bytes = 1 << 30;
  void *from, *to;
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaMalloc(&from, bytes));
  CHECK(cudaMalloc(&to, bytes));
  CHECK(cudaMemset(from, 1, bytes));
  double copy = seconds([=] { CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice)); });
  printf("{\"device\": \"%s\", \"bytes\": %.4g, \"fp32\": %.4g, \"fp64\": %.4g}\n", device.name,
         2 * bytes / copy, flops<float>(to), flops<double>(to));
}
