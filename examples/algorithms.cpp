// Standard C++. The vectors stay on the device from one call to the next.
//
//   gfxc++ -O2 -qstdpar algorithms.cpp -o algorithms
#include <algorithm>
#include <cstdio>
#include <execution>
#include <numeric>
#include <vector>

int main() {
  using std::execution::par_unseq;
  const long n = 1000000;
  std::vector<long> odd(n), squares(n);

  std::for_each(par_unseq, odd.begin(), odd.end(),
                [first = odd.data()](long &x) { x = 2 * (&x - first) + 1; });
  std::inclusive_scan(par_unseq, odd.begin(), odd.end(), squares.begin());
  const long found = std::count_if(par_unseq, squares.begin(), squares.end(),
                                   [](long x) { return x % 10 == 6; });

  const bool correct = found == n / 5 && squares.back() == n * n;
  std::printf("%ld of the first %ld squares end in 6: %s\n", found, n,
              correct ? "correct" : "WRONG");
  return correct ? 0 : 1;
}
