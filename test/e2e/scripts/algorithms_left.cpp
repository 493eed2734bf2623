// What -qstdpar leaves to the standard library, and where its messages point.
// E2E: cpu
// RUN: %gfxcxx -std=c++20 -O1 -stdpar -Rpass-missed=gfx-offload %s -o %t 2>&1 \
// RUN:   | grep 'standard library\|warning' | FileCheck %s --implicit-check-not=warning \
// RUN:       --implicit-check-not=remark
// RUN: env GFX_SHOW_TIME=1 %t 2>&1 | FileCheck %s --check-prefix=LOG --implicit-check-not=gfx_par
// RUN: %gfxcxx -std=c++17 -qstdpar -qno-offload -fsyntax-only %s
// RUN: %gfxcxx -std=c++17 -qstdpar -fsyntax-only %s
#include "../Inputs/require.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <execution>
#include <list>
#include <memory>
#include <mutex>
#include <numeric>
#include <string>
#include <vector>

using std::execution::par;

int main() {
  std::vector<int> v(1000);
  // LOG: algorithms_left.cpp:[[@LINE+1]]: device=cpu
  std::fill(par, v.begin(), v.end(), 2);

  std::atomic<int> count = 0;
  // LOG: algorithms_left.cpp:[[@LINE+1]]: device=cpu
  std::for_each(par, v.begin(), v.end(), [&](int x) { count += x; });
  REQUIRE(count == 2000);

  int sum = 0;
  std::mutex mutex;
  // CHECK-DAG: :[[@LINE+1]]:3: remark: this call is left to the standard library: its iterations share 'sum'
  std::for_each(par, v.begin(), v.end(), [&](int x) {
    const std::lock_guard guard(mutex);
    sum += x;
  });

  std::atomic<bool> busy = false;
  // CHECK-DAG: :[[@LINE+1]]:3: remark: {{.*}}: it may wait for another iteration, as for a lock
  std::for_each(par, v.begin(), v.end(), [&](int x) {
    while (busy.exchange(true)) {
    }
    sum += x;
    busy = false;
  });
  REQUIRE(sum == 4000);

  std::list<int> list(5, 3);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: an iterator has no random access
  REQUIRE(std::reduce(par, list.begin(), list.end()) == 15);

  std::vector<bool> bits(100);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: an iterator {{.*}} is a vector<bool>'s
  std::fill(par, bits.begin(), bits.end(), true);
  REQUIRE(bits[99]);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: an iterator {{.*}} is a vector<bool>'s
  std::fill(par, bits.rbegin(), bits.rend(), false);

  using Bins = std::array<long, 8192>;
  std::vector<Bins> bins(2, Bins{7});
  auto first = [](const Bins &x, const Bins &) { return x; };
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: its values {{.*}} are too large
  REQUIRE(std::reduce(par, bins.begin(), bins.end(), bins[0], first)[0] == 7);

  const long wide[] = {1L << 32, 5};
  auto least = [](long x, long y) { return std::min(x, y); };
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: its values {{.*}} do not fit its total
  REQUIRE(std::reduce(par, wide, wide + 2, 9, least) == 5);

  std::unique_ptr<int> owners[2], merged[2];
  const std::move_iterator from(owners + 0);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: its values cannot be copied as bytes
  std::merge(par, from, from + 1, from + 1, from + 2, merged);

  // CHECK-DAG: :[[@LINE+1]]:3: remark: {{.*}}: it calls another parallel algorithm
  std::for_each(par, &sum, &sum + 1, [&](int &total) {
    total = std::reduce(par, v.begin(), v.end());
  });
  REQUIRE(sum == 2000);

  // Before C++20, a pointer to void has no iterator traits.
  void *pointers[2];
  std::fill(par, pointers, pointers + 2, static_cast<void *>(&sum));

  std::vector<std::string> words = {"b", "c", "a"};
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: its values cannot be copied as bytes
  std::sort(par, words.begin(), words.end());
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: 'std::rotate' has no version for a device
  std::rotate(par, words.begin(), words.begin() + 1, words.end());
  REQUIRE(words[0] == "b" && words[2] == "a");

  // LOG-NOT: algorithms_left.cpp:[[@LINE+1]]:
  REQUIRE(std::count(std::execution::seq, v.begin(), v.end(), 2) == 1000);
}
