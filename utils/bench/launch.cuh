// Launches kernels and moves arrays for the CUDA contenders. Include it once per program.
#pragma once
#include "kernels.h"
#include <cstdio>
#include <cstdlib>

#define R __restrict__
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define CHECK(call)                                                                                \
  if (int status = (call))                                                                         \
  fprintf(stderr, "%s failed: %d\n", #call, status), exit(1)

static void finish() {
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
static unsigned blocks(long n, int size = 256) { return (n + size - 1) / size; }
static dim3 grid(int n, int depth = 1) { return dim3(blocks(n, 32), blocks(n, 8), depth); }
static const dim3 tile(32, 8);

void *to_device(void *host, size_t bytes) {
  void *device;
  CHECK(cudaMalloc(&device, bytes));
  CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
  return device;
}
void from_device(void *host, void *device, size_t bytes) {
  CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device));
}
