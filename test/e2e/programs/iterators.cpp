// Random-access iterators as control variables.
#include "check.h"
#include <vector>

int main() {
  std::vector<int> values(257);
  int *data = values.data();
  long n = values.size();
  FILL(data, n);

#pragma offload target(gfx) inout(data : length(n))
  cilk_for (auto it = values.begin(); it != values.end(); ++it)
    *it = 3 * *it + 1;
  SHOW_N(data, n);

  auto first = values.rbegin() + 1;
#pragma offload target(gfx) inout(data : length(n))
  cilk_for (auto it = first; it < values.rend() - 1; it += 2)
    *it += it - first;
  SHOW_N(data, n);
}
