// One of several libraries, or files, whose static functions have the same names.
#include "add.h"

static int calls = 0;

__attribute__((target(gfx_kernel))) static void step(int *to) {
  cilk_for (int i = 0; i < Length; i++)
    to[i] += AMOUNT;
}

// Adds AMOUNT + 2, and returns the number of earlier calls.
extern "C" int ENTRY(int *to) {
  REQUIRE(_GFX_share(to, Length * sizeof *to) == GFX_SUCCESS);
  REQUIRE(_GFX_wait(_GFX_enqueue("step", to)) == GFX_SUCCESS);
  REQUIRE(_GFX_unshare(to) == GFX_SUCCESS);
  add(to, 1);
  addLater(to, 1);
  waitFor(to);
  return calls++;
}

static struct Lifetime {
  Lifetime() { check(); }
  ~Lifetime() { check(); }
  static void check() {
    if (!getenv("CHECK_IN_LOADER"))
      return;
    checkQueue();
    Numbers own;
    ENTRY(own.values);
    REQUIRE(own.areAll(AMOUNT + 2));
    calls = 0;
    static Numbers unawaited;
    addLater(unawaited.values, 1);
  }
} lifetime;
