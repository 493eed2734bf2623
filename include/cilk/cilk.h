/* The Cilk keywords. Without the gfx-offload plugin they give serial code.

   Under plain clang -E, __cilk and __INTEL_OFFLOAD appear only once this header
   is included. A file that tests them earlier needs them given with -D, as
   gfxcc does. -D__cilk=200 alone preprocesses without offload. */
#ifndef GFX_CILK_CILK_H
#define GFX_CILK_CILK_H

/* Under -E the plugin cannot predefine __cilk, but it does see pragmas. */
#if !defined(__cilk) && defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma __gfx_predefine
#pragma clang diagnostic pop
#endif

#ifdef __cilk
#define cilk_for _Cilk_for
#else
#define cilk_for for
#define _Cilk_for for
#define _Simd
#endif

#define cilk_spawn
#define cilk_sync ((void)0)

#endif
