/* gfx_offload() and pkg-config include this before every file. With the plugin,
   it prepares for separate preprocessing. Without, as in clangd and clang-tidy,
   it makes the dialect read as serial code.

   Those tools then take cilk_for for a plain for, and see neither our pragmas
   nor __declspec. So they check no clause, and a variable that only a clause
   uses counts as unused. __INTEL_OFFLOAD is defined, but __cilk and __GFX__ are
   not.

   Array notation remains a syntax error. clangd carries on after the statement,
   and clang-tidy reads it if --load names GfxOffload.so. It then sees the code
   that marked loops are rewritten into, and some checks pass over their bodies.

   If the compile commands name gfxcc, the tools cannot see what that adds. Give
   clangd this .clangd file:

     CompileFlags:
       Add: [-I/usr/lib/gfx-offload/include, --include=gfx/prelude.h]
       Remove: [-mgpu-arch=*, -q*]
     Diagnostics:
       Suppress: [expected]   # only for array notation

   clang-tidy takes the same options through --extra-arg and --removed-arg. */
#ifndef GFX_PRELUDE_H
#define GFX_PRELUDE_H
#pragma clang system_header

/* The plugin defines __cilk before a compile, and by this pragma under -E. */
#ifndef __cilk
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma __gfx_predefine
#pragma __gfx_preprocess_only
#pragma clang diagnostic pop
#endif

#ifndef __cilk
#pragma clang diagnostic ignored "-Wunknown-pragmas"

#define __INTEL_OFFLOAD 1
#define _Cilk_for for
#define _Simd
#define __declspec(...)

/* Drops target(NAME), but not target("STRING"), from the first three places of
   a list of attributes. Only that form expands to commas, which push the
   attribute out of the place that __GFX_SECOND takes. */
#define __attribute__(List) __attribute__((__GFX_FILTER List))
#define __GFX_FILTER(...) __GFX_FILTER_EACH(__VA_ARGS__, , , )
#define __GFX_FILTER_EACH(A, B, C, ...)                                        \
  __GFX_SECOND(__GFX_TEST_##A, A, ), __GFX_SECOND(__GFX_TEST_##B, B, ),        \
      __GFX_SECOND(__GFX_TEST_##C, C, ), __VA_ARGS__
#define __GFX_TEST_target(Name) __GFX_DROP_IF(__is_identifier(Name))
#define __GFX_DROP_IF(IsName) __GFX_DROP_PASTE(IsName)
#define __GFX_DROP_PASTE(IsName) __GFX_DROP_##IsName
#define __GFX_DROP_1 , ,
#define __GFX_SECOND(...) __GFX_SECOND_OF(__VA_ARGS__)
#define __GFX_SECOND_OF(First, Second, ...) Second
#endif

#endif
