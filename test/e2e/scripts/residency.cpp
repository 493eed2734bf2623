// Data stays on the device between regions, and the host still sees all of it.
// The grids have 64 x 64 floats: 16384 bytes each.
//
// RUN: %gfxcxx -O0 -ffp-contract=off %s -o %t.O0
// RUN: %gfxcxx -O2 -ffp-contract=off %s -o %t.O2 -Rpass=gfx-offload \
// RUN:   -Rpass-missed=gfx-offload 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: env GFX_ZERO_COPY=0 %t.O0 2> %t.O0.log
// RUN: env GFX_ZERO_COPY=0 %t.O2 2> %t.O2.log
// RUN: awk -f %S/../Inputs/limit_bytes.awk %t.O0.log %t.O2.log
// RUN: %t.O2 2> %t.pinned.log
// RUN: env GFX_ZERO_COPY=0 GFX_DEVICE_MEMORY=40000 %t.O2 2> %t.small.log
//
// REMARK-DAG: data stays on the device from this offloaded loop to the next
// REMARK-DAG: data returns to the host between offloaded loops because of an indirect call
#include <cilk/cilk.h>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>
#include <utility>
#include <vector>

constexpr int N = 64, Cells = N * N, Grid = Cells * sizeof(float), Steps = 100;

template <bool Offload> void step(float *out, const float *in, int n) {
  if constexpr (Offload) {
#pragma offload target(gfx)
    cilk_for (int i = n; i < n * n - n; i++)
      out[i] = 0.25f * (in[i] + in[i - n] + in[i + n]) + 1;
  } else {
    for (int i = n; i < n * n - n; i++)
      out[i] = 0.25f * (in[i] + in[i - n] + in[i + n]) + 1;
  }
}

struct Grids {
  std::vector<float> u = std::vector<float>(Cells), v = u;
  float seen = 0;
  Grids() {
    for (int i = 0; i < Cells; i++)
      u[i] = i % 17, v[i] = i % 5;
  }
};

template <bool Offload> void swapped(Grids &g) {
  float *u = g.u.data(), *v = g.v.data();
  for (int t = 0; t < Steps; t++) {
    step<Offload>(v, u, N);
    std::swap(u, v);
  }
}

template <bool Offload> void members(Grids &g) {
  for (int t = 0; t < Steps; t++) {
    step<Offload>(g.v.data(), g.u.data(), N);
    g.u.swap(g.v);
    if (t == Steps / 2)
      g.u[Cells / 2] += 1000;
    g.seen += g.u[Cells / 2 + N];
  }
}

template <bool Offload> void timed(Grids &g) {
  for (int t = 0; t < Steps; t++) {
    timespec now;
    step<Offload>(g.v.data(), g.u.data(), N);
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("step %d at %ld\n", t, now.tv_nsec);
    step<Offload>(g.u.data(), g.v.data(), N);
  }
}

template <bool Offload> void row(Grids &g) {
  float *u = g.u.data(), *v = g.v.data();
  for (int t = 0; t < 4; t++) {
    step<Offload>(v, u, N);
    for (int i = 2 * N; i > N + t; i--)
      v[i] += v[i + N];
    std::swap(u, v);
  }
}

void (*hook)(Grids &);

template <bool Offload> void opaque(Grids &g) {
  for (int t = 0; t < Steps; t++) {
    step<Offload>(g.v.data(), g.u.data(), N);
    if (t == Steps / 2)
      hook(g);
    g.u.swap(g.v);
  }
}

template <bool Offload> void throwing(Grids &g) {
  for (int t = 0; t < Steps; t++) {
    step<Offload>(g.v.data(), g.u.data(), N);
    if (t == Steps / 2)
      throw t;
    g.u.swap(g.v);
  }
}

template <bool Offload> void throughStack(float *u) {
  float scratch[Cells];
  __builtin_memcpy(scratch, u, Grid);
  step<Offload>(scratch, u, N);
  step<Offload>(u, scratch, N);
}

template <bool Offload> void stack(Grids &g) {
  for (int t = 0; t < 4; t++)
    throughStack<Offload>(g.u.data());
}

template <bool Offload> float halve(float *a, bool onDevice) {
  int total = 0;
  if constexpr (Offload) {
#pragma offload target(gfx) if (onDevice) inout(a : length(Cells))
    cilk_for (int i = 0; i < Cells; i++) {
      a[i] = a[i] * 0.5f + 8;
      total += int(a[i]);
    }
  } else {
    for (int i = 0; i < Cells; i++)
      total += int(a[i] = a[i] * 0.5f + 8);
  }
  return total;
}

// A clause, a reduction that the host reads, and one step on the host.
template <bool Offload> void mixed(Grids &g) {
  for (int t = 0; t < 8; t++) {
    step<Offload>(g.v.data(), g.u.data(), N);
    g.seen += halve<Offload>(g.v.data(), t != 4);
    g.u.swap(g.v);
  }
}

// The other thread's launches are ordinary ones, on the same data.
template <bool Offload> void threaded(Grids &g) {
  for (int t = 0; t < 4; t++) {
    step<Offload>(g.v.data(), g.u.data(), N);
    if (t == 2)
      std::thread(halve<Offload>, g.v.data(), true).join();
    g.u.swap(g.v);
  }
}

Grids outcome(void (*run)(Grids &)) {
  Grids g;
  try {
    run(g);
  } catch (int) {
    g.seen = g.v[Cells / 2];
  }
  return g;
}

void check(const char *name, void (*device)(Grids &), void (*serial)(Grids &),
           int limit) {
  fprintf(stderr, "limit %s %d\n", name, limit);
  Grids got = outcome(device), want = outcome(serial);
  if (got.u != want.u || got.v != want.v || got.seen != want.seen) {
    printf("%s is wrong\n", name);
    exit(1);
  }
}
#define CHECK(name, limit) check(#name, name<true>, name<false>, limit)

int main(int argc, char **) {
  if (argc == 1)
    hook = [](Grids &g) { g.v[Cells / 2] *= 2; };
  else
    hook = [](Grids &) {};
  CHECK(swapped, 2 * Grid);
  CHECK(members, 2 * Grid + 4 * (Steps + 1));
  CHECK(timed, 2 * Grid);
  CHECK(row, 4 * Grid);
  CHECK(opaque, 4 * Grid);
  CHECK(throwing, 2 * Grid);
  CHECK(stack, 8 * Grid);
  CHECK(mixed, 4 * Grid);
  CHECK(threaded, 5 * Grid);
}
