// With the shared heap, no data needs a clause, in any dialect.
// E2E: gpu
// RUN: %gfxcxx -O2 -Werror -fopenmp %libomp -qoffload-all %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend
// RUN: %if real-driver %{ \
// RUN:   %gfxcxx -O2 -Werror -qshared-heap -DINTEL %s -o %t && \
// RUN:   env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend && \
// RUN:   %gfxcxx -O2 -Werror -qopenmp-offload=gfx -DTARGET %s -o %t && \
// RUN:   env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s -DDEVICE=%backend %}
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <vector>

#if defined(INTEL)
#define LOOP _Pragma("offload target(gfx)") cilk_for
#elif defined(TARGET)
#pragma omp requires unified_shared_memory
#define LOOP _Pragma("omp target teams distribute parallel for") for
#else
#define LOOP _Pragma("omp parallel for") for
#endif

struct Node {
  int value;
  Node *next;
};
struct Cell {
  Node *list;
  float *row;
};

int main() {
  const int n = 3000;
  // A pointer may count from 1, or start in the middle of its block.
  int *column = new int[n], *source = new int[n], *result = new int[n];
  for (int i = 0; i < n; i++)
    column[i] = i * 7 % n, source[i] = i;
  int *middle = source + n / 2, *one = source - 1;
  LOOP(int i = 0; i < n; i++)
  result[i] = middle[column[i] - n / 2] + one[column[i] + 1];
  for (int i = 0; i < n; i++)
    REQUIRE(result[i] == 2 * column[i]);

  // This one lies in another block.
  int *earlier = new int[n](), *later = new int[n]();
  volatile long distance = later - earlier - 5;
  const long offset = distance;
  int *shifted = later - offset;
  LOOP(int i = 0; i < n; i++)
  shifted[column[i] + offset] = 1;
  REQUIRE(earlier[5] == 0 && later[0] == 1 && later[n - 1] == 1);

  std::vector<std::vector<int>> edges(n);
  std::vector<Cell> cells(n);
  for (int i = 0; i < n; i++) {
    edges[i].assign(i % 5, i);
    cells[i].row = new float[1 + i % 3]();
    for (int k = 0; k < i % 4; k++)
      cells[i].list = new Node{i, cells[i].list};
  }
  auto *table = edges.data();
  Cell *first = cells.data();
  LOOP(int i = 0; i < n; i++)
  for (int to : table[i])
    first[i].row[i % 3] += to;
  LOOP(int i = 0; i < n; i++)
  for (Node *at = first[i].list; at; at = at->next)
    first[i].row[0] += at->value++;
  for (int i = 0; i < n; i++) {
    REQUIRE(cells[i].row[0] == i * (i % 4) + (i % 3 ? 0 : i * (i % 5)));
    REQUIRE(i % 3 == 0 || cells[i].row[i % 3] == i * (i % 5));
    REQUIRE(!cells[i].list || cells[i].list->value == i + 1);
  }
  // CHECK-COUNT-4: device=[[DEVICE]]
  // CHECK: done
  fprintf(stderr, "done\n");
}
