// Puts a launch in the place of a loop, and later lowers it to the runtime's
// ABI.
//
//   call @gfx.launch(ptr @region, i64 %count, i32 N, N clauses..., captures...)
//
// While the host's optimiser runs, the operands stay SSA values. lowerLaunches
// then packs them into memory and calls __gfx_launch.
#pragma once

#include "gfx/abi.h"
#include "passes/support/Diagnostics.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace gfx {

/// The contents of a GfxRegion.
struct Region {
  uint32_t Flags = 0;
  Place Where;
  std::string Function;
  uint32_t Rank = 0;
  uint32_t VariableCount = 0;
  llvm::Function *Prepare = nullptr;
  llvm::Function *Host = nullptr;
  llvm::GlobalVariable *Image = nullptr;
  llvm::SmallVector<std::string, 0> ParamNames;
  std::string Obstacle;
  llvm::SmallVector<llvm::GlobalValue *> Imports;
  /// The device's version, if it differs, and the captures of that.
  std::shared_ptr<Region> OnGpu;
  llvm::SmallVector<llvm::Value *> GpuCaptures;
};

using Clauses = llvm::SmallVector<llvm::CallBase *>;

/// The clause markers that belong to \p Call, a gfx.for or a __gfx_transfer.
Clauses findClauses(llvm::CallBase &Call, const llvm::DominatorTree &DT);

/// The first clause of one of these kinds, and for \p Name if given, or null.
llvm::CallBase *firstClause(const Clauses &Markers,
                            llvm::ArrayRef<GfxClauseKind> Kinds,
                            std::optional<llvm::StringRef> Name = {});

/// Replaces \p Call, and its clauses, with a launch.
void emitLaunch(llvm::CallBase &Call, const Region &R, const Clauses &Markers);

bool isLaunch(const llvm::CallBase &Call);
llvm::SmallVector<llvm::CallBase *> launchesIn(llvm::Module &M);
/// Whether \p Call launches an offloaded loop, with no signal or wait, and is
/// made by one thread alone.
bool canBeHeld(const llvm::CallBase &Call);
/// Whether a launch says in \p Variable if the loop's original is to run.
bool isOriginalFlag(const llvm::Value &Variable);
/// Whether \p I is a launch that asks to overlap with the host.
bool isNoWait(const llvm::Instruction &I);
/// Makes \p Launch become a call of __gfx_launch_held.
void markHeld(llvm::CallBase &Launch);

/// Returns whether \p M had any launches.
bool lowerLaunches(llvm::Module &M);

} // namespace gfx
