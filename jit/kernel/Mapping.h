// The chosen plan, together with the parts of the body that it names. The
// stages that carry it out read this.
#pragma once

#include "jit/kernel/Plan.h"
#include "jit/kernel/Reduction.h"

namespace gfx {

/// Group memory that stands in for the array that a parameter's atomics go to.
struct Bins {
  unsigned Param;
  llvm::AtomicRMWInst::BinOp Operation;
  Reduction Kind;
  /// The parameter was a reduction, and takes each group's bins as they are.
  bool IsPartial = false;
  unsigned Copies = 1;
  llvm::Constant *Memory = nullptr;
};

/// An array of which each iteration has one record, made of words of one size.
struct Records {
  unsigned Param;
  int64_t Start; ///< In bytes, from the parameter to iteration 0's first word.
  unsigned Word; ///< In bytes.
  unsigned Fields;
  uint32_t Loaded = 0, Stored = 0; ///< A bit for each field.
  llvm::Constant *Memory = nullptr;

  /// In group memory, an odd number of words keeps threads to their own banks.
  unsigned pitch() const { return Fields | 1; }
  unsigned bytes(unsigned Threads) const { return Threads * pitch() * Word; }
};

struct Mapping : Plan {
  /// The indices of Plan::SpreadLoops.
  llvm::SmallVector<llvm::PHINode *> Spread;
  /// Plan::StagedLoads.
  llvm::SmallVector<llvm::LoadInst *> Staged;
  /// Plan::RecordParams.
  llvm::SmallVector<Records, 1> Copied;
  /// Plan::BinParams.
  llvm::SmallVector<Bins, 1> Private;
  /// Whether there may be more tiles than groups.
  bool Strided = true;
  /// What the runtime needs to know in order to launch the code.
  GfxPlan Grid = {};
};

} // namespace gfx
