// A static kernel whose name other files use too.
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>

__attribute__((target(gfx_kernel))) static void mark(int *out) {
  cilk_for (int i = 0; i < 1; i++)
    out[i] = VALUE;
}

GfxTaskId ENTRY(int *out) { return _GFX_enqueue("mark", out); }
