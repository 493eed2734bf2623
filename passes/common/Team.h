// The calls by which code says that a team of threads runs it together. In
// kernel bitcode they are gfx.team, gfx.thread, gfx.share, gfx.barrier and
// gfx.join, in the order of TeamCall.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace gfx {

enum class TeamCall {
  None,
  Size,    ///< void (i64): how many threads there are.
  Thread,  ///< i64 (): the number of this one.
  Share,   ///< void (ptr): the team has just one of this local variable.
  Barrier, ///< void (): waits until each thread waits or has finished.
  Join     ///< void (): waits until each thread is at a join or has finished.
};

TeamCall teamCallOf(const llvm::Value *V);
inline bool isBarrier(const llvm::Value *V) {
  return teamCallOf(V) == TeamCall::Barrier || teamCallOf(V) == TeamCall::Join;
}
llvm::SmallVector<llvm::CallInst *> findTeamCalls(llvm::Function &F,
                                                  TeamCall Kind);
llvm::SmallVector<llvm::CallInst *> findBarriers(llvm::Function &F);

llvm::CallInst *emitTeamCall(llvm::IRBuilderBase &B, TeamCall Kind,
                             llvm::ArrayRef<llvm::Value *> Operands = {});

/// The local variables of \p F that its threads share.
llvm::SmallVector<llvm::AllocaInst *> findSharedLocals(llvm::Function &F);
/// The others, of which each thread has its own.
llvm::SmallVector<llvm::AllocaInst *> findPrivateLocals(llvm::Function &F);
uint64_t totalSize(llvm::ArrayRef<llvm::AllocaInst *> Locals);

} // namespace gfx
