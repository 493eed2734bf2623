// Iterators, templates and lambdas, also where the parser backtracks.
// RUN: %clang -c %markers -o %t.o
// RUN: %clangxx %frontend %strict -Wno-redundant-parens -Wno-unused-variable -std=c++11 %s %t.o -o %t && %t | FileCheck %s
// RUN: %clangxx %frontend %strict -Wno-redundant-parens -Wno-unused-variable -std=c++23 -fsyntax-only %s
#include <cilk/cilk.h>
#include <cstdio>
#include <deque>
#include <vector>

template <class Iterator> int sum(Iterator first, Iterator last) {
  int total = 0;
  cilk_for (Iterator it = first; it != last; ++it)
    total += *it;
  return total;
}

template <int A, int B> constexpr int product() { return A * B; }

namespace {
template <class T> struct Buffer {
  void send() {
#pragma offload_transfer target(gfx) in(this->data : length(size)) in(size, fixed, this, *this)
  }
  T *data;
  int size;
  T fixed[3];
};

struct Run {
  template <class F> Run(F f) { f(); }
};

struct Number {
  explicit Number(int) {}
  void use() {}
};
} // namespace

int main() {
  std::deque<int> d{1, 2, 3, 4};
  const std::vector<int> v{10, 20, 30};
  // CHECK: 10 60 30
  std::printf("%d %d %d\n", sum(d.begin(), d.end()), sum(v.rbegin(), v.rend()),
              sum(&v[0], &v[2]));

  int total = 0;
  cilk_for (auto it = d.end() - 1; it > d.cbegin(); it -= 2)
    total += [=] { return *it; }();
  cilk_for (int i{product<1, 2>()}; i < product<2, 2>(); ++i)
    try {
      throw i;
    } catch (int thrown) {
      total += thrown;
    }
  // CHECK-NEXT: 11
  std::printf("%d\n", total);

  Run(first)([&] { cilk_for (int i = 0; i < 3; i++) total += 100; });
  Run second(Run([&] { cilk_for (int i = 0; i < 2; i++) total += 1000; }));
  Run(third){[&] { cilk_for (int i = 0; i < 1; i++) total++; }};
  Number(d[0 + [&] {
#pragma unroll
    cilk_for (int i = 0; i < 2; i++) total++;
    return 0UL;
  }()]).use();
  // CHECK-NEXT: 2314
  std::printf("%d\n", total);

  // CHECK: in this->data flags=3 first=0 count=2 size=2 base
  // CHECK-NEXT: none size
  // CHECK-NEXT: in fixed flags=3 first=0 count=1 size=6 base
  // CHECK-NEXT: in this flags=3 first=0 count=1 size=24 base
  // CHECK-NEXT: in *this flags=3 first=0 count=1 size=24 base
  short items[2];
  Buffer<short>{items, 2, {}}.send();
}
