// What the policy has chosen: how iterations are laid out over threads, and
// which transformations apply.
#pragma once

#include "jit/kernel/Reduction.h"

namespace gfx {

/// The widest access that a thread makes.
constexpr unsigned VectorBytes = 16;

/// A group's tile along one dimension. The first three numbers are powers of
/// two. With 2 threads, a run of 4 and 2 repeats, its iterations go to the
/// threads like this: 0 0 0 0 1 1 1 1 0 0 0 0 1 1 1 1.
struct Spacing {
  unsigned Threads = 1;
  unsigned Run = 1;
  unsigned Repeats = 1;
  /// The first tile starts this far before index 0, so that runs are aligned.
  unsigned Lead = 0;

  unsigned perThread() const { return Run * Repeats; }
  unsigned tile() const { return Threads * perThread(); }
};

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

struct Mapping {
  /// The dimensions, from the one that varies fastest to the slowest.
  llvm::SmallVector<unsigned, GFX_MAX_RANK> Order;
  /// By dimension.
  llvm::SmallVector<Spacing, GFX_MAX_RANK> Dims;
  /// Whether there may be more tiles than groups.
  bool Strided = true;
  /// Whether the last tile slides back to be whole, instead of being cut.
  bool Overlaps = false;

  /// The threads that run one iteration, and the indices of the inner loops
  /// whose trips they share.
  unsigned Lanes = 1;
  llvm::SmallVector<llvm::PHINode *> Spread;

  /// Loads that go through group memory: all in one inner loop, of which the
  /// group holds Slice trips at a time, or all outside any.
  llvm::SmallVector<llvm::LoadInst *> Staged;
  unsigned Slice = 1;

  /// Arrays that pass through group memory. A thread then has one iteration.
  llvm::SmallVector<Records, 1> Copied;

  llvm::SmallVector<Bins, 1> Private;

  /// Registers are to be rationed so that a compute unit holds this many
  /// groups.
  unsigned LeastResidentGroups = 1;
  GfxPlan Plan = {};

  unsigned groupSize() const {
    unsigned Size = Lanes;
    for (const Spacing &Along : Dims)
      Size *= Along.Threads;
    return Size;
  }
};

} // namespace gfx
