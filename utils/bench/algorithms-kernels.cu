// algorithms.h with CUB. Its scratch memory is allocated once, while the call warms up.
#include "algorithms.h"
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "launch.cuh" // After CUB, which uses R as a name.

template <class Call> static void with_scratch(Call call) {
  static void *scratch;
  static size_t bytes;
  if (!scratch) {
    CHECK(call(nullptr, bytes));
    CHECK(cudaMalloc(&scratch, bytes));
  }
  CHECK(call(scratch, bytes));
  finish();
}

void scan_keys(unsigned *out, const unsigned *in, int n) {
  with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n);
  });
}

void sort_keys(unsigned *out, const unsigned *in, int n) {
  with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, n);
  });
}
