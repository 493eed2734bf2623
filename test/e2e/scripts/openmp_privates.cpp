// A firstprivate is copied unless the body only reads its parts, and a loop
// whose thread may keep one runs in order when there is one thread.
// E2E: cpu
// RUN: %gfxcxx -O1 -Wno-vla -qoffload-all -Rpass=gfx-offload %s -o %t 2>&1 | FileCheck %s --check-prefix=BUILD
// RUN: env OMP_NUM_THREADS=4 %t
// RUN: env OMP_NUM_THREADS=1 %t one
#include <algorithm>
#include <cassert>
#include <map>
#include <vector>

enum { N = 5000 };
static int out[N];

struct Buffer {
  int *items = new int[4]{1, 2, 3, 4};
  Buffer() = default;
  Buffer(const Buffer &other) { std::copy_n(other.items, 4, items); }
  ~Buffer() { delete[] items; }
  int operator[](int k) const { return items[k]; }
  int &operator()(int k) const { return items[k]; }
};

struct Memo {
  int key = -1;
  const int &operator[](int k) { return key = k; }
};

struct Elsewhere {
  int scale = 2;
  Elsewhere() = default;
  Elsewhere(const Elsewhere &);
};

template <typename T> static void readOnly(int n) {
  T varying[n];
  std::fill_n(varying, n, 3);
  Buffer buffer;
  std::vector<int> vector(4, 5);
#pragma omp target teams distribute parallel for firstprivate(varying, buffer, vector)
  // BUILD-DAG: :[[@LINE+1]]:{{.*}} remark: offloaded a loop of rank 1
  for (int i = 0; i < N; i++)
    out[i] = varying[i & 3] * buffer[i & 3] + vector[i & 3];
  assert(out[N - 1] == 17);

  Elsewhere uncopied;
  int low = 1, high = 2;
#pragma offload target(gfx) mandatory if (0)
#pragma omp parallel for firstprivate(uncopied, low, high)
  // BUILD-DAG: :[[@LINE+1]]:{{.*}} remark: offloaded a loop of rank 1
  for (int i = 0; i < N; i++) {
    if (i == 0)
      goto skip;
    out[i] = uncopied.scale * (i & 1 ? low : high);
  skip:;
  }
  assert(out[N - 1] == 2 && out[N - 2] == 4);
}

static void changed() {
  Buffer buffer;
#pragma omp target teams distribute parallel for firstprivate(buffer)
  for (int i = 0; i < N; i++) {
    buffer.items[0] = i;
    out[i] = buffer.items[0];
  }
  assert(out[N - 1] == N - 1 && buffer[0] == 1);

  Memo memo;
  std::map<int, int> map;
#pragma omp target teams distribute parallel for firstprivate(memo, map)
  for (int i = 0; i < N; i++)
    out[i] = memo[i] * 2 + map[i] * 2;
  assert(out[N - 1] == 2 * (N - 1) && memo.key == -1 && map.empty());

  int first[4] = {1, 2, 3, 4}, *alias = first;
#pragma omp target parallel firstprivate(first) map(alias[0 : 4]) num_threads(1)
  for (int i = 0; i < 4; i++)
    alias[i] = first[3 - i] * 1;
  assert(first[2] == 2 && first[3] == 1);
}

static void carried() {
  Buffer buffer;
#pragma omp parallel for firstprivate(buffer)
  for (int i = 0; i < N; i++)
    out[i] = ++buffer(0);
  assert(out[N - 1] == N + 1 && buffer[0] == 1);
}

int main(int argc, char **) {
  readOnly<int>(4);
  changed();
  if (argc > 1)
    carried();
}
