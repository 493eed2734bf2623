// Atomic operations whose results do not depend on their order.
#include "check.h"
#include <stdatomic.h>

static void builtins(const int *a, int *bins, int n) {
  unsigned bits[3] = {0, ~0u, 0};
  int range[2] = {0, 0};
#pragma offload target(gfx) in(a : length(n)) inout(bins : length(16))
  cilk_for (int i = 0; i < n; i++) {
    __atomic_fetch_add(&bins[a[i] & 15], 1, __ATOMIC_RELAXED);
    __atomic_fetch_or(&bits[0], 1u << i % 19, __ATOMIC_RELAXED);
    __atomic_fetch_and(&bits[1], ~(2u << i % 11), __ATOMIC_SEQ_CST);
    __atomic_fetch_xor(&bits[2], a[i] * i, __ATOMIC_ACQ_REL);
    __atomic_fetch_min(&range[0], a[i] * i, __ATOMIC_RELAXED);
    __atomic_fetch_max(&range[1], a[i] * i, __ATOMIC_RELAXED);
  }
  SHOW_N(bins, 16);
  SHOW(bits);
  SHOW(range);
}

// Each iteration draws a different ticket, and one of them wins the exchange.
static void c11(int n) {
  static int drawn[1000];
  atomic_int next = 0, owner = -1, winners = 0;
  atomic_llong wide = 0;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++) {
    drawn[atomic_fetch_add(&next, 1)]++;
    wide += (long long)i << 32;
    int nobody = -1;
    if (atomic_compare_exchange_strong(&owner, &nobody, i))
      winners++;
  }
  SHOW(drawn);
  printf("%d %d %lld\n", next, winners, wide);
}

int main(void) {
  builtins(new_ints(5003), new_ints(16), 5003);
  c11(999);
}
