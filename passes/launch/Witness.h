// Builds the witness: a copy of a loop that announces its stores.
//
//   a[i] = x;    ==>    note(&a[i], 4); a[i] = x;
//
// GFX_VERIFY runs it to learn what the loop writes. So that it can catch their
// mistakes, it owes nothing to the analyses of variables, nests and spans.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// A GfxWitness, or null if the loop holds code that only its own CPU can run.
llvm::Function *buildWitness(const ForCall &Loop);

} // namespace gfx
