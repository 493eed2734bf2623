// Device pointers, and the maps that tell one copy of the data from another.
// RUN: %gfxcc -O2 -qopenmp-offload=gfx %s -o %t
// RUN: %t 2>%t.log
// RUN: %if gpu %{ not %t absent 2>&1 | FileCheck %s --check-prefix=ABSENT %}
// RUN: %if gpu %{ not %t mapper 2>&1 | FileCheck %s --check-prefix=MAPPER %}
// RUN: %if gpu %{ not %t foreign 2>&1 | FileCheck %s --check-prefix=FOREIGN %}
// RUN: %gfxcxx -O0 -fiopenmp %libomp -fopenmp-targets=spir64 -x c++ %s -o %t
// RUN: %t 2>%t.log
// ABSENT: error: 'v' is not present
// MAPPER: error: 'v.items' is not present
// FOREIGN: is_device_ptr: error: this address is in no memory from
#undef NDEBUG
#include <assert.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { N = 200 };
static int device, host, separate;

static void allocated(void) {
  int v[N], *d = (int *)omp_target_alloc(sizeof v, device);
  for (int i = 0; i < N; i++)
    v[i] = i;
  assert(omp_target_memcpy(d, v, sizeof v, 0, 0, device, host) == 0);
#pragma omp target teams loop is_device_ptr(d) nowait depend(inout : d[0])
  for (int i = 0; i < N; i++)
    d[i] *= 2;
  // A region on the host works on the same data.
  int *inner = d + 1;
#pragma omp target is_device_ptr(inner) if (0)
  inner[0] += 100;
  // So does one that is not told what the pointer is.
#pragma omp target
  d[2] += d[1];
  omp_target_memset(d + 3, 0, sizeof *d, device);
  omp_target_memcpy(d, d, sizeof *d, 0, 9 * sizeof *d, device, device);
  omp_target_memcpy(v, d, sizeof v, 0, 0, host, device);
  assert(v[0] == 18 && v[1] == 102 && v[2] == 106 && v[3] == 0 && v[4] == 8);

  int corner[2][3] = {{0}};
  const size_t volume[] = {2, 2}, to[] = {0, 1}, from[] = {3, 4};
  const size_t small[] = {2, 3}, large[] = {20, 10};
  omp_target_memcpy_rect(corner, d, sizeof *d, 2, volume, to, from, small, large, host, device);
  assert(corner[0][0] == 0 && corner[0][1] == 68 && corner[1][2] == 90);

  int alias[N];
  if (omp_target_associate_ptr(alias, d, sizeof alias, 0, device) == 0) {
#pragma omp target map(alias)
    alias[5] += 1;
    omp_target_memcpy(v, d + 5, sizeof *d, 0, 0, host, device);
    assert(v[0] == 11 && omp_target_disassociate_ptr(alias, device) == 0);
    assert(!omp_target_is_present(alias, device));
  }
  omp_target_free(d, device);
  assert(!omp_target_alloc((size_t)1 << 60, device));
}

// Another library may read and write there, as omp_target_memcpy does here.
static void addressOfMapped(void) {
  int v[N] = {0}, *p = v, seven = 7, seen = 0;
#pragma omp target data map(p[10 : 20])
  {
#pragma omp target
    p[11] = 3;
#pragma omp target data use_device_ptr(p)
    {
      omp_target_memcpy(&seen, p + 11, sizeof seen, 0, 0, host, device);
      omp_target_memcpy(p + 12, &seven, sizeof seven, 0, 0, device, host);
#pragma omp target is_device_ptr(p)
      p[13] = p[12] + 1;
    }
  }
  assert(seen == 3 && v[11] == 3 && v[12] == 7 && v[13] == 8);
#pragma omp target data map(v) use_device_addr(v)
#pragma omp target has_device_addr(v)
  v[0] = sizeof v;
  assert(v[0] == sizeof v);
}

static void notCopiedBack(void) {
  int v[N] = {1}, scratch[N] = {2}, scalar = 3, sum = 0;
#pragma omp target map(to : v, scalar) map(alloc : scratch) map(from : sum)
  {
    scratch[0] = v[0] += 10;
    sum = scratch[0] + ++scalar;
  }
  assert(sum == 15);
  assert(!separate || (v[0] == 1 && scratch[0] == 2 && scalar == 3));
  scalar = 3;
#pragma omp target data map(scalar)
#pragma omp target map(to : scalar)
  ++scalar;
  assert(scalar == 4);
#pragma omp target defaultmap(firstprivate)
  v[1] = 9;
  assert(v[1] == 0);
}

struct Vector {
  int count, *items;
};
#pragma omp declare mapper(struct Vector v) map(v, v.items[0 : v.count])

static void parts(void) {
  int grid[4][5] = {{0}}, items[N] = {0};
#pragma omp target data map(to : grid)
  {
#pragma omp target teams loop
    for (int i = 0; i < 20; i++)
      grid[i / 5][i % 5] = i;
#pragma omp target update from(grid[1 : 2][1 : 2 : 2], grid[3 : 1][ : ])
  }
  assert(grid[1][1] == 6 && grid[2][3] == 13 && grid[3][0] == 15);
  assert(!separate || (grid[1][2] == 0 && grid[2][4] == 0 && grid[0][1] == 0));

  struct Vector v = {N, items};
#pragma omp target data map(v)
  {
    assert(omp_target_is_present(items + N - 1, device));
#pragma omp target teams loop
    for (int i = 0; i < N; i++)
      v.items[i * 7 % N] = v.count;
  }
  assert(items[7] == N && (!separate || !omp_target_is_present(items, device)));
}

static void variableLengths(int size) {
  int total = 0;
#pragma omp target teams num_teams(2) thread_limit(size) reduction(+ : total)
  {
    int tile[size];
#pragma omp parallel
    {
      int own[size + 2], t = omp_get_thread_num();
      for (int k = 0; k < size + 2; k++)
        own[k] = k * t;
      tile[t] = own[(t + size + 1) % 2 + size];
    }
    total += tile[size - 1];
  }
  assert(total == 2 * size * (size - 1));
}

static int onDevice(void) { return 1; }
#pragma omp declare variant(onDevice) match(device = {kind(nohost)})
static int where(void) { return 0; }

static void queries(int threads) {
  int variant = -1, number = -1, size = 0;
  omp_set_teams_thread_limit(threads);
#pragma omp target teams num_teams(1) map(from : variant, number, size)
#pragma omp parallel
#pragma omp masked
  variant = where(), number = omp_get_device_num(), size = omp_get_num_threads();
  assert(variant == separate && number == device && size == threads);
}

int main(int argc, char **argv) {
  device = omp_get_default_device();
  host = omp_get_initial_device();
  separate = device != host;
  int v[N], *wild = (int *)64;
  if (argc > 1 && !strcmp(argv[1], "absent")) {
#pragma omp target map(present, to : v)
    v[0] = 1;
  } else if (argc > 1 && !strcmp(argv[1], "mapper")) {
    struct Vector list = {N, v};
    char *bytes = (char *)&list;
#pragma omp target enter data map(to : bytes[0 : sizeof list])
#pragma omp target enter data map(present, to : list)
  } else if (argc > 1) {
#pragma omp target is_device_ptr(wild)
    wild[0] = 1;
  }
  allocated();
  addressOfMapped();
  notCopiedBack();
  parts();
  variableLengths(argc + 4);
  variableLengths(argc + 39);
  queries(argc + 20);
  queries(argc + 40);
}
