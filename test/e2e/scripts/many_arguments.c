// In C a kernel takes 32 arguments, and any more are one error that says so.
// E2E: cpu
//
// RUN: %gfxcc -O2 %s -o %t && %t
// RUN: %gfxcc -std=gnu89 -fsyntax-only -DTOO_MANY -Xclang -verify \
// RUN:   -Xclang -verify-ignore-unexpected=note %s
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>

#define FOUR(x) x##0, x##1, x##2, x##3
#define SIXTEEN(x) FOUR(x##0), FOUR(x##1), FOUR(x##2), FOUR(x##3)
#define ALL SIXTEEN(1), SIXTEEN(2)

static int received[32];

__attribute__((target(gfx_kernel))) void take(SIXTEEN(int a), SIXTEEN(int b)) {
  int all[32] = {SIXTEEN(a), SIXTEEN(b)};
  cilk_for (int i = 0; i < 32; i++)
    received[i] += all[i];
}

int main(void) {
  int sent[32] = {ALL}, i;
  REQUIRE(_GFX_offload(take, ALL) && _GFX_enqueue("take", ALL));
  REQUIRE(_GFX_wait() == GFX_SUCCESS);
  for (i = 0; i < 32; i++)
    REQUIRE(received[i] == 2 * sent[i]);
#ifdef TOO_MANY
  _GFX_offload(take, ALL, 33);          // expected-error {{at most 32 arg}}
  _GFX_offload(take, ALL, (i, &i));     // expected-error {{at most 32 arg}}
  _GFX_offload(take, ALL, -1.5, "x");   // expected-error {{at most 32 arg}}
  _GFX_offload(take, ALL, ALL, ALL);    // expected-error {{at most 32 arg}}
  i = _GFX_enqueue("take", ALL, *sent); // expected-error {{at most 32 arg}}
#endif
  return 0;
}
