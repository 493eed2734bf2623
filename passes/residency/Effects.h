// Finds what the host's code between two launches may do to data that is on a
// device.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace gfx {

/// Bytes that the host touches, and that a launch might touch too.
struct HostAccess {
  llvm::Value *Pointer;
  llvm::Value *Size;
  uint32_t Kind; ///< A GfxAccessKind.
};

struct Effect {
  enum Kinds {
    Plain,  ///< Nothing but its accesses.
    Wait,   ///< A known call, which must not overtake a launch.
    Call,   ///< Of a function of this file that launches nothing.
    Launch, ///< Or a call of a function of this file that leads to one.
    Barrier ///< It may use any memory, or let another thread do so.
  } Kind = Plain;
  llvm::SmallVector<HostAccess, 2> Accesses;
};

/// Answers for the code as it is before any function is instrumented.
class Effects {
public:
  explicit Effects(llvm::Module &M);

  /// The functions that lead to an offloaded loop.
  bool launches(const llvm::Function &F) const {
    return Launching.contains(&F);
  }
  Effect of(llvm::Instruction &I, const llvm::TargetLibraryInfo &Library);
  /// The end of a stack variable's life.
  Effect ofEnding(llvm::AllocaInst &Variable);

private:
  Effect ofCall(llvm::CallBase &Call, const llvm::TargetLibraryInfo &Library);
  Effect ofIntrinsic(llvm::CallBase &Call);
  void add(Effect &To, HostAccess Access);
  void findArgumentsOfLaunches(const llvm::Function &F);
  bool isOutOfReach(const llvm::Value *Pointer);

  llvm::SmallPtrSet<const llvm::Function *, 8> Launching;
  llvm::SmallPtrSet<const llvm::Function *, 8> Searched;
  llvm::DenseMap<const llvm::Value *, bool> Escapes;
};

} // namespace gfx
