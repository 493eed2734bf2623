// Gives a loop its own copies of outer scalars.
//
// In an OpenMP target region, a scalar that is not mapped is firstprivate. The
// front end sees only tokens, so it states the rule and its exceptions with
// CopyScalarsOp and KeepScalarOp.
#pragma once

namespace llvm {
class Function;
class LoopInfo;
} // namespace llvm

namespace gfx {

/// Applies and removes those markers and the ones of Fetches.h, in unoptimised
/// code.
void applyScalarRule(llvm::Function &F, const llvm::LoopInfo &LI);

} // namespace gfx
