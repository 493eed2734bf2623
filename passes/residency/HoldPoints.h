// Finds the points of one function at which data may stay on the device.
//
// Data is held at each point that lies between two launches with no barrier in
// between. It is released wherever control leaves those points.
#pragma once

#include "passes/common/FunctionAnalyses.h"
#include "passes/residency/Effects.h"

namespace gfx {

/// All that one access of a host loop touches, announced ahead of that loop.
struct Sweep {
  llvm::Instruction *Before;
  const llvm::SCEV *Begin;
  const llvm::SCEV *Size;
  uint32_t Kind;
};

/// Finding them changes no code.
class HoldPoints {
public:
  /// If \p CalledInHold, data may be held on entry to \p F and on return.
  HoldPoints(llvm::Function &F, Effects &Known, bool CalledInHold);

  llvm::Function &F;
  FunctionAnalyses Analyses;
  const bool CalledInHold;

  /// What runs while data may be held, in order within each block.
  llvm::SmallVector<std::pair<llvm::Instruction *, Effect>, 0> Held;
  llvm::SmallVector<Sweep, 0> Sweeps;
  llvm::SmallVector<llvm::Instruction *> ReleaseBefore;
  llvm::SmallVector<std::pair<llvm::BasicBlock *, llvm::BasicBlock *>>
      ReleaseOnEdge;
  /// Barriers that cost a host loop its residency.
  llvm::SmallVector<llvm::Instruction *> Blockers;

private:
  using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock *, 16>;

  void findEffects(Effects &Known);
  bool launchesIn(const llvm::Loop &L) const;
  void summarise(llvm::Loop &L);
  void summariseQuiet(llvm::Loop &L);
  std::optional<Sweep> sweepOf(const HostAccess &Access, llvm::Loop &L);
  void findBlockers();

  Effect::Kinds kindOf(const llvm::Instruction &I) const;
  bool passOver(const llvm::Instruction &I, bool Connected) const;
  bool passBack(const llvm::Instruction &I, bool Connected) const;
  void findBlocksAfterLaunch();
  void findBlocksBeforeLaunch();
  bool launchFollows(const llvm::BasicBlock &Block) const;
  void visitBlock(llvm::BasicBlock &Block);

  /// For 'nowait', a hold lasts for as long as it can, though no launch
  /// follows.
  const bool IsEager;
  llvm::DenseMap<const llvm::Instruction *, Effect> EffectOf;
  /// By the header of a loop without launches: what makes it a barrier.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::Instruction *> Opaque;
  /// With no barrier between a launch and the start of the block.
  BlockSet AfterLaunch;
  BlockSet BeforeLaunch;
};

} // namespace gfx
