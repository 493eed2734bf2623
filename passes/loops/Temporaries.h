// Finds the outer scalars that a loop uses only as scratch.
//
//   int i, j;                       for (...) {
//   for (i = 0; ...)        ==>       int j;
//     for (j = 0; ...)                for (j = 0; ...)
#pragma once

namespace llvm {
class AllocaInst;
class Loop;
class LoopInfo;
} // namespace llvm

namespace gfx {

/// Whether no iteration of \p L, nor any code after it, reads a value that
/// \p Scalar had when an iteration began or ended. The code is unoptimised.
bool isTemporary(llvm::AllocaInst &Scalar, const llvm::Loop &L,
                 const llvm::LoopInfo &LI);

} // namespace gfx
