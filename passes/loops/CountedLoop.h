// Recognises a loop that counts from zero, the one shape in which loops are
// outlined.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace gfx {

using BlockSet = llvm::SetVector<llvm::BasicBlock *>;

/// A loop whose header and latch do nothing but count:
///
///   header: %index = phi i64 [0, %preheader], [%next, %latch]
///           br (icmp ult %index, %count), %body, %exit
///   body:   ...
///   latch:  %next = add i64 %index, 1
///           br %header
struct CountedLoop {
  llvm::BasicBlock *Preheader;
  llvm::BasicBlock *Header;
  llvm::BasicBlock *Body;
  llvm::BasicBlock *Latch;
  llvm::BasicBlock *Exit;
  llvm::PHINode *Index;
  llvm::Value *Count;

  static std::optional<CountedLoop> match(const llvm::Loop &L);

  /// Builds an empty loop over [Begin, End) just before \p Position.
  static CountedLoop create(llvm::Instruction *Position, llvm::Value *Begin,
                            llvm::Value *End);

  /// The blocks of one iteration, Body first. Unlike the blocks of a Loop,
  /// they include those that throw or abort.
  BlockSet iterationBlocks(const llvm::DominatorTree &DT) const;
};

} // namespace gfx
