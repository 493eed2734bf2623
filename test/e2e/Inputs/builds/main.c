// A program with what a build option could break: a time loop whose data stays
// resident, host code that touches that data, a reduction, and callees and a
// kernel function in another file. Its loops have no clauses.
//
// CHECK-COUNT-21: main.c:{{[0-9]+}}: device=[[DEVICE]]
// CHECK: parts.c:{{[0-9]+}}: device=[[DEVICE]]
#include "parts.h"

static int u[CELLS], v[CELLS];

static void step(int *to, const int *from, int side) {
#pragma offload target(gfx)
  cilk_for (int y = 1; y < side - 1; y++)
    cilk_for (int x = 1; x < side - 1; x++) {
      int at = y * side + x;
      to[at] = (from[at - side] + from[at + 1] + 2 * from[at]) % 1009;
    }
}

static long total(const int *cells, int count, unsigned width) {
  long sum = 0;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < count; i++) {
    int window[4] = {0};
    memcpy(window, &cells[i & ~3], (width & 3) * sizeof(int));
    if (i > 2 && cells[i] > 100)
      sum += same_number(blend(cells[i])) + *same_place(&window[1]);
  }
  return sum;
}

int main(int argc, char **argv) {
  int *from = u, *to = v;
  long seen = 0;
  for (int i = 0; i < CELLS; i++)
    u[i] = v[i] = i * 37 % 101;

  for (int t = 0; t < 20 * argc; t++) {
    step(to, from, SIDE);
    int *old = from;
    from = to, to = old;
    seen += from[5 * SIDE + t];
    from[7 * SIDE + t] += t;
    if (t % 8 == 7)
      poke(from, 9 * SIDE + t, peek(from, 3 * SIDE + t));
  }
  printf("%ld %ld\n", seen, total(from, CELLS, argc + 1));

#ifdef SERIAL
  void scale(int *, int, int);
  scale(from, CELLS, 3);
#else
  _GFX_share(from, sizeof u);
  _GFX_enqueue("scale", from, (int)CELLS, 3);
  _GFX_wait();
  _GFX_unshare(from);
#endif
  for (int i = 0; i < CELLS; i++)
    printf("%d %d\n", u[i], v[i]);
}
