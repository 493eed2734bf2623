// RUN: %clangxx %frontend -x c++-header %s -o %t.pch
// RUN: %clang -c %markers -o %t.o
// RUN: %clangxx %frontend %strict -include-pch %t.pch %s %t.o -o %t && %t
#ifndef HEADER
#define HEADER
#include <cilk/cilk.h>

template <class T> T sum(T n) {
  T total = 0;
  cilk_for (T i = 0; i <= n; i++)
    total += i;
  return total;
}
#else
int main() {
  long total = 0;
  cilk_for (long n = 3; n < 5; n++)
    total += sum(n);
  return total != 16;
}
#endif
