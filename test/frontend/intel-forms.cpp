// Spellings of Intel C++, also in a file with a byte order mark and CRLF.
// RUN: %gfxcxx -O2 -Wall -Wextra -Wno-vla-cxx-extension -Werror %s -o %t
// RUN: env GFX_DEVICE=cpu %t | FileCheck %s
// RUN: sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' %s > %t.cpp
// RUN: %gfxcxx -std=c++11 -fdeclspec -w %t.cpp -o %t.windows
// RUN: env GFX_DEVICE=cpu %t.windows | FileCheck %s
// clang-format off
#include <cilk/cilk.h>
#include <mathimf.h>
#include <stdio.h>

__declspec(vector) static float half(float x) { return x / 2; }
__declspec(target(gfx) vector(uniform(a), linear(i : 1), \
                              vectorlength(8)))
float pick(float *a, int i) { return a[i]; }
__attribute__((vector, noinline)) static float same(float x) { return x; }
__declspec(noinline) __attribute__((vector(nomask))) float root(float x) {
  return invsqrtf(x);
}
__declspec(align(64)) static float data[16];

static float corner(const float (*rows)[4], int y) { return rows[y][3]; }
static float (*asPairs(float *p))[2] { return (float (*)[])p; }

template <typename T> struct Table {
  T (*rows)[8];
  T at(T *p, int n) {
    T (*a)[n] = (T (*)[])p, (*b)[2][2] = (T (*)[][2])&p[4];
    a = (T (*)[])(p + 1);
    this->rows = (T (*)[])p;
    return a[1][0] + b[1][1][1] + rows[1][0];
  }
};

int main() {
  int at = 0;
  _Cilk_for _Simd (int i = 0; i < 16; i++)
    data[i] = half(same(2 * i));
  float row[4], evens[8];
#pragma unroll
  row[:] = data[4:4];
#pragma unroll(4)
  if (row[:] > 5) {
#pragma nounroll
    row[:] = 0;
  }
#pragma unroll
  float sum = __sec_reduce_add(row[:]);
#pragma simd linear(at : 2) \
    vectorlength(4) assert
  cilk_for _Simd (int i = 0; i < 8; i++) {
    evens[i] = pick(data, at);
    at += 2;
  }
  // CHECK: 9 14 16 0.5 64
  printf("%g %g %d %g %d\n", sum, evens[7], at, root(4), (int)__alignof__(data));
  // CHECK: 11 7 25
  printf("%g %g %g\n", corner((float (*)[])data, 2), asPairs(data)[3][1],
         Table<float>().at(data, 5));
}
