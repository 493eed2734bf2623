// The whole standard library, and code that only resembles array notation,
// compile to the same IR with and without the plugin.
// RUN: %clangxx -std=c++20 -fopenmp -O1 -S -emit-llvm %s -o %t.plain
// RUN: %clangxx -std=c++20 -fopenmp -O1 -S -emit-llvm %s -o %t.rewritten %load-plugin
// RUN: diff %t.plain %t.rewritten
// clang-format off
#include <bits/stdc++.h>

namespace ns { constexpr int k = 1; enum E { A = 1, B = A ? 2 : 3 }; }
constexpr int k = 2;
#pragma pack(push, 1)
struct Bits { unsigned low : 3, : 2, high : k; int wide; };
#pragma pack(pop)
struct Point { int x, y; Point &operator=(const Point &) = default; };
template <class T = int> struct Box {
  T value{};
  Box() : value{1} {}
  T operator[](int i) const { return i ? value : T{}; }
};

[[using gnu: noinline]] [[gnu::cold]] int subscripts(int *a, int c) {
  int sum = a[c ? 1 : 2] + a[ns::k] + a[::k] + a[c ?: 3] + a[c ? ::k : ns::k];
  sum += sizeof(Bits);
  sum += a[([&] { int s = 0; for (int x : {1, 2}) s += x; return s; }())];
  auto pick = [v = c ? 1 : 2, &a](int i) { return a[i] + v; };
  auto [x, y] = Point{.x = a[0], .y = Box<>()[c]};
  asm("" : [out] "+r"(sum) : [in] "r"(a[1]) : "memory");
  switch (c) { case ns::A ? 1 : 2: [[fallthrough]]; default: done: sum++; }
  if (sum < 0) goto done;
#pragma omp parallel for reduction(+ : a[0:2])
  for (int i = 0; i < c; i++) a[i & 1] += i;
  return sum + pick(x) + y;
}

std::string commonest(const std::vector<std::string> &words) {
  std::map<std::string, int> counts;
  for (const std::string &word : words) counts[word]++;
  return std::ranges::max_element(counts, {}, [](auto &p) { return p.second; })->first;
}
