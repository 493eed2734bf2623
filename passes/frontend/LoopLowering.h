//===- LoopLowering.h - Make a cilk_for count from zero -------------------===//
//
// The caller writes the body between the two halves.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_LOOPLOWERING_H
#define GFX_PASSES_FRONTEND_LOOPLOWERING_H

#include "passes/frontend/Clauses.h"
#include "passes/frontend/CodeBuilder.h"
#include "passes/frontend/LoopHeader.h"

namespace gfx {

/// The counter of every lowered loop, by which the checks on its body find it.
constexpr llvm::StringLiteral LoopCounter = "__gfx_k";

void openLoop(CodeBuilder Code, const LoopHeader &Header, bool Offload,
              const SimdPragma &Simd);
void closeLoop(CodeBuilder Code, const LoopHeader &Header);

} // namespace gfx

#endif
