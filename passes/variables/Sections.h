// Finds which accesses belong to the part of an array that a clause declares.
//
//   reduction(+ : acc[0:2], acc[4:2])
//     acc[i & 1] += acc[2];           the first section, and ordinary data
//     acc[4 + i % 2]++;               the second section
//
// An access goes to the section that holds its anchor: its address, without
// the terms that differ between iterations. That is only a guess, which each
// launch checks by the spans: see Footprints.h, and __gfx_peek in abi.h.
#pragma once

#include "passes/variables/Variables.h"

namespace gfx {

/// The places where \p F puts an address that is derived from \p Base to use.
llvm::SmallVector<llvm::Use *, 0> usesThrough(llvm::Function &F,
                                              llvm::Value *Base);

/// Whether \p U is the address that its instruction reads or writes.
bool isDirect(llvm::Use *U);

/// The loads and stores that \p Uses lead to. Empty if they lead to others.
ScalarAccesses accessesOf(llvm::ArrayRef<llvm::Use *> Uses);

/// Finds the Uses of each of \p Declared, and what else its base leads to.
void assignUses(llvm::Function &F, llvm::ArrayRef<Variable *> Declared);

/// Makes \p Uses derive their addresses from \p NewBase instead.
void rebase(llvm::ArrayRef<llvm::Use *> Uses, llvm::Value *NewBase);

/// Gives the ordinary data on each side of a variable a pointer of its own, so
/// that no span has to run over the variable. Call it once they are private.
void separateNeighbours(llvm::Function &F, llvm::ArrayRef<Variable> Variables);

} // namespace gfx
