// Merges a pointer's accesses into as few as will do.
//
//   p[i].x = 0; p[i].y = 0;             ==>   one touch of both members
//   if (c) q[i] = 1; else q[i] = 2;     ==>   one touch, before the branch
#pragma once

#include "passes/clone/Accesses.h"
#include "passes/common/FunctionAnalyses.h"

namespace gfx {

struct Touch {
  llvm::BasicBlock *Block;
  llvm::Value *Pointer;
  llvm::Value *Size;
  bool Reads, Writes;
};

llvm::SmallVector<Touch> gatherTouches(llvm::ArrayRef<Access> Accesses,
                                       FunctionAnalyses &Flow);

} // namespace gfx
