// algorithms.h in standard C++, for -qstdpar.
#include "algorithms.h"
#include "kernels.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <execution>
#include <numeric>

using std::execution::par_unseq;

// What this file allocates is in the shared heap.
void *to_device(void *host, size_t bytes) { return std::memcpy(std::malloc(bytes), host, bytes); }

void from_device(void *host, void *device, size_t bytes) {
  std::memcpy(host, device, bytes);
  std::free(device);
}

void scan_keys(unsigned *out, const unsigned *in, int n) {
  std::inclusive_scan(par_unseq, in, in + n, out);
}

// CUB sorts from one array into another, so only this side pays for a copy.
void sort_keys(unsigned *out, const unsigned *in, int n) {
  std::sort(par_unseq, out, std::copy_n(par_unseq, in, n, out));
}
