// A stand-in for the runtime, which prints the spans that each launch infers.
#include "gfx/abi.h"
#include <stdio.h>
#include <string.h>

uint64_t __gfx_peek(GfxFrame *Frame, const void *Address, uint32_t Size,
                    uint32_t Flags) {
  uint64_t Value = 0;
  memcpy(&Value, Address, Size);
  return Value;
}

static void show(const char *Use, GfxSpan Span, uint64_t Pointer) {
  if (Span.Begin < Span.End)
    printf(" %s %ld..%ld", Use, (long)(Span.Begin - Pointer),
           (long)(Span.End - Pointer));
}

void __gfx_launch(const GfxRegion *Region, const GfxClause *Clauses,
                  uint32_t ClauseCount, const void *Captures, uint64_t Count) {
  GfxVariable Variables[16];
  GfxArg Args[32];
  GfxFrame Frame = {{Count}, 0, Variables, Args, {0, Count}};
  Region->Prepare(Captures, &Frame);
  const GfxParam *Params = (const GfxParam *)(Region->Image + 1);
  printf("%s:\n", Region->Function);
  for (unsigned P = 0; P < Region->Image->ParamCount; ++P) {
    if (Params[P].Kind != GFX_PARAM_POINTER)
      continue;
    uint64_t Flags = Args[P].Flags;
    printf("  %s", Region->ParamNames[P]);
    if (Flags & GFX_ARG_BOUNDED) {
      show("reads", Args[P].Read, Args[P].Value);
      show("writes", Args[P].Written, Args[P].Value);
    }
    printf(", %s%s.\n",
           !(Flags & GFX_ARG_BOUNDED) ? "unbounded"
           : Flags & GFX_ARG_EXACT    ? "exact"
           : Flags & GFX_ARG_VALID    ? "valid"
                                      : "at most",
           Flags & GFX_ARG_OVERWRITTEN ? ", overwritten" : "");
  }
}
