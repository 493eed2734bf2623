// Works out which bytes a loop reads and writes through each pointer, so that
// it needs no clause.
//
//   cilk_for (i = 0; i < n; ++i)          u: reads    [0, 4n), certainly
//     v[i] = i > 0 ? u[i - 1] : u[i];     v: writes   [0, 4n), all of it
//
// The spans are computed in Prepare, from the values of each launch. So is how
// far they can be trusted: see GfxArgFlags.
#pragma once

#include "passes/kernel/Parameters.h"
#include "passes/kernel/Prepare.h"
#include "llvm/Support/CommandLine.h"

namespace gfx {

/// The most values and conditions that are analysed for the spans of one loop.
extern llvm::cl::opt<unsigned> MaxSpanSteps;

struct Footprint {
  ArgFields Fields;
  /// No launch can bound one of the accesses.
  bool IsWild = false;
  /// For remarks: the spans before a variable's size cuts them down.
  ArgFields Inferred;
  /// It has no spans, because the loop is beyond MaxSpanSteps.
  bool IsTooLarge = false;
  /// For an accumulator, null or an i1: whether an access that was taken to be
  /// within its section may lie outside.
  llvm::Value *Strays = nullptr;
  /// Null or an i1: whether iterations may share bytes that one of them writes.
  llvm::Value *IsShared = nullptr;
};

/// Emits the fields of each of \p Parameters, in order. Only \p WithProof
/// does it find Footprint::IsShared.
llvm::SmallVector<Footprint, 0>
findFootprints(const Clone &C, llvm::ArrayRef<Parameter> Parameters,
               PrepareBuilder &Prepare, bool WithProof);

} // namespace gfx
