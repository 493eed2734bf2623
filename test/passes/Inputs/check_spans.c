// A stand-in for the runtime, which compares the spans that each random loop
// infers, whole and in pieces, with what its serial twin touches.
#include "gfx/abi.h"
#include "random_loops.h"
#include <stdio.h>
#include <string.h>

// Nothing follows these two pointers.
#define A ((const short *)(1L << 44))
#define B ((int *)(1L << 45))

typedef struct {
  uint64_t *Addresses;
  size_t Count, Room;
} Trace;

static Trace Reads, Writes;
/// Peeks and variables, which stand outside the spans.
static GfxSpan Elsewhere[256];
static unsigned ElsewhereCount;
static int X[64], N, M, K, Current;
static GfxSpan Piece;
static uint64_t Trip;
static unsigned Failures, Bounded, Exact, Overwritten;

static void note(Trace *To, const void *Address) {
  if (To->Count == To->Room) {
    To->Room = 2 * To->Room + 64;
    To->Addresses = realloc(To->Addresses, To->Room * sizeof(uint64_t));
  }
  To->Addresses[To->Count++] = (uint64_t)Address;
}

int isInPiece(void) { return Trip++ >= Piece.Begin && Trip <= Piece.End; }
int noteRead(long Index) { return note(&Reads, A + Index), 0; }
void noteWrite(long Index) { note(&Writes, B + Index); }

uint64_t __gfx_peek(GfxFrame *Frame, const void *Address, uint32_t Size,
                    uint32_t Flags) {
  uint64_t Value = 0, At = (uint64_t)Address;
  if (At - (uint64_t)X < sizeof X)
    memcpy(&Value, Address, Size);
  Elsewhere[ElsewhereCount++] = (GfxSpan){At, At + Size};
  return Value;
}

static int holds(GfxSpan Span, uint64_t Address, unsigned Size) {
  return Span.Begin <= Address && Address + Size <= Span.End;
}

static int compare(const void *Left, const void *Right) {
  uint64_t L = *(const uint64_t *)Left, R = *(const uint64_t *)Right;
  return (L > R) - (L < R);
}

static const char *findFault(uint64_t Flags, GfxSpan Span, Trace *Seen,
                             unsigned Size) {
  qsort(Seen->Addresses, Seen->Count, sizeof(uint64_t), compare);
  uint64_t Inside = 0;
  int First = 0, Last = 0;
  for (size_t I = 0; I < Seen->Count; ++I) {
    uint64_t At = Seen->Addresses[I];
    int Known = holds(Span, At, Size);
    Inside += Known && (I == 0 || At != Seen->Addresses[I - 1]) ? Size : 0;
    First |= At == Span.Begin;
    Last |= At + Size == Span.End;
    for (unsigned E = 0; E < ElsewhereCount; ++E)
      Known |= holds(Elsewhere[E], At, Size);
    if (!Known)
      return "an access is outside the span";
  }
  if (Span.Begin >= Span.End)
    return NULL;
  ++Bounded;
  Exact += !!(Flags & GFX_ARG_EXACT);
  Overwritten += !!(Flags & GFX_ARG_OVERWRITTEN);
  // Nothing but certain accesses can vouch for these arrays.
  if ((Flags & (GFX_ARG_EXACT | GFX_ARG_VALID)) && !(First && Last))
    return "an end is not touched";
  if ((Flags & GFX_ARG_OVERWRITTEN) && Inside != Span.End - Span.Begin)
    return "there is a gap";
  return NULL;
}

static void checkPiece(const GfxRegion *Region, const void *Captures,
                       uint64_t Count, GfxSpan Part) {
  GfxVariable Variables[32];
  GfxArg Args[256];
  GfxFrame Frame = {{Count}, 0, Variables, Args, Part};
  Reads.Count = Writes.Count = ElsewhereCount = Trip = 0;
  Region->Prepare(Captures, &Frame);
  if (Region->Rank > 1 && Frame.Counts[1] == 0)
    return;
  for (unsigned V = 0; V < Region->VariableCount; ++V)
    Elsewhere[ElsewhereCount++] = Variables[V].Bytes;
  // A kernel leaves a store that all iterations repeat to the last one.
  if (Part.End < Count) {
    Piece = (GfxSpan){Count - 1, Count};
    Twins[Current](A, B, X, NULL, N, M, K);
    for (size_t I = 0; I < Writes.Count && I < 64; ++I)
      Elsewhere[ElsewhereCount++] =
          (GfxSpan){Writes.Addresses[I], Writes.Addresses[I] + sizeof *B};
    Reads.Count = Writes.Count = Trip = 0;
  }
  Piece = Part;
  Twins[Current](A, B, X, NULL, N, M, K);

  const GfxParam *Params = (const GfxParam *)(Region->Image + 1);
  for (unsigned P = 0; P < Region->Image->ParamCount; ++P) {
    GfxArg Arg = Args[P];
    int IsRead = Arg.Value == (uint64_t)A;
    if (Params[P].Kind != GFX_PARAM_POINTER || !(Arg.Flags & GFX_ARG_BOUNDED) ||
        !(IsRead || Arg.Value == (uint64_t)B))
      continue;
    GfxSpan Span = IsRead ? Arg.Read : Arg.Written;
    const char *Fault = IsRead ? findFault(Arg.Flags, Span, &Reads, sizeof *A)
                               : findFault(Arg.Flags, Span, &Writes, sizeof *B);
    if (!Fault)
      continue;
    ++Failures;
    printf("%s: %s: %s: bytes %ld..%ld, flags %lu, n=%d m=%d k=%d, "
           "iterations %lu..%lu of %lu\n",
           Region->Function, Region->ParamNames[P], Fault,
           (long)(Span.Begin - Arg.Value), (long)(Span.End - Arg.Value),
           Arg.Flags, N, M, K, Part.Begin, Part.End, Count);
  }
}

void __gfx_launch(const GfxRegion *Region, const GfxClause *Clauses,
                  uint32_t ClauseCount, const void *Captures, uint64_t Count) {
  if (Count == 0 || !Region->Image)
    return;
  checkPiece(Region, Captures, Count, (GfxSpan){0, Count});
  uint64_t Begin = rand() % Count, Length = 1 + rand() % (Count - Begin);
  checkPiece(Region, Captures, Count, (GfxSpan){Begin, Begin + Length});
}

int main(void) {
  for (Current = 0; Loops[Current]; ++Current) {
    unsigned Before = Failures;
    for (int Round = 0; Round < 40 && Failures == Before; ++Round) {
      for (int I = 0; I < 64; ++I)
        X[I] = rand() % 16 - 4;
      N = 1 + rand() % 16, M = 1 + rand() % 6, K = rand() % 13 - 6;
      Loops[Current](A, B, X, (unsigned *)(1L << 43), N, M, K);
    }
  }
  printf("%u failures in %u spans, %u exact, %u overwritten\n", Failures,
         Bounded, Exact, Overwritten);
  return Failures || !Exact || !Overwritten;
}
