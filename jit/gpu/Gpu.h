// The stages that turn one iteration into a GPU's kernel, as its plan says.
// Each keeps the kernel's meaning, given what its comment asks for, and has a
// file of its own.
#pragma once

#include "jit/analysis/Recurrence.h"
#include "jit/kernel/Target.h"

namespace gfx {

/// Whether the threads of a cluster can share the trips of an inner loop.
bool canSpread(const InnerLoop &Loop, const Kernel &K, const ControlFlow &Flow);
/// Shares the trips of a loop with independent memory among a cluster that is
/// no larger than a sub-group. \p Place is a thread's number in that, and
/// \p Meeting threads make each exchange together.
void spreadInOrder(const InnerLoop &Loop, Recurrence Chain, bool Relays,
                   const GpuTarget &Gpu, llvm::Value *Place, unsigned Size,
                   unsigned Meeting);
/// Whether a cluster can run together all that is outside the \p Spread loops.
bool canRunAsCluster(llvm::ArrayRef<InnerLoop> Spread, const Kernel &K);
/// Applies Mapping::ClusterSize and Mapping::Spread.
llvm::Error spreadLoops(Kernel &K, const GpuTarget &Gpu);

/// Gives a local a place in group memory: one of \p Copies, by \p Number.
void moveToGroupMemory(llvm::AllocaInst &Local, const GpuTarget &Gpu,
                       unsigned Copies = 1, llvm::Value *Number = nullptr);
/// The bytes that each copy takes there.
uint64_t sharedBytes(llvm::AllocaInst &Local);

/// The group memory that a team may need beside its variables.
constexpr unsigned TeamOverheadBytes = 16;
/// Replaces the calls of passes/common/Team.h.
llvm::Error runTeam(Kernel &K, const GpuTarget &Gpu);

/// Whether an iteration may be run again by another thread, its stores aside.
bool canOverlap(const Kernel &K);
/// Applies Mapping::Overlaps.
llvm::Error guardOverlap(Kernel &K);

/// Whether a load can come from a tile that the group has copied together.
bool canStage(llvm::LoadInst &Load, const Kernel &K, const ControlFlow &Flow);
/// The group memory that such a load takes under a plan.
uint64_t stagedBytes(llvm::LoadInst &Load, const Plan &Layout, const Kernel &K,
                     const ControlFlow &Flow);
/// Applies Mapping::Staged.
llvm::Error stageTiles(Kernel &K, const GpuTarget &Gpu);

/// How a parameter is an array of records, if a group can copy it as one.
std::optional<Records> findRecords(unsigned Param, const Kernel &K,
                                   const ControlFlow &Flow);
/// Applies Mapping::Copied to the body.
llvm::Error stageRecords(Kernel &K, const GpuTarget &Gpu);
/// What the whole group must do around the iterations of the tile at \p Corner.
void emitWithRecords(const Kernel &K, const GpuTarget &Gpu,
                     llvm::IRBuilder<> &B, llvm::ArrayRef<llvm::Value *> Params,
                     llvm::Value *Corner, llvm::function_ref<void()> Iteration);

/// The bins that a parameter's accesses could go to instead, one copy of each.
std::optional<Bins> findBins(unsigned Param, const Kernel &K);
/// Applies Mapping::Private to the body.
llvm::Error privatizeAtomics(Kernel &K, const GpuTarget &Gpu);
/// What the whole group must do before its first iteration and after its last.
void clearBins(const Kernel &K, const GpuTarget &Gpu, llvm::IRBuilder<> &B);
void flushBins(const Kernel &K, const GpuTarget &Gpu, llvm::IRBuilder<> &B,
               llvm::ArrayRef<llvm::Value *> Params);

/// Rebuilds linear addresses from shared parts and a constant.
llvm::Error shareAddresses(Kernel &K);
/// Merges neighbouring accesses into ones of up to VectorBytes.
llvm::Error widenAccesses(Kernel &K);

/// Positions that only the grid knows. The body calls for them, and they are
/// filled in when it is inlined. Both are i32.
enum class Landmark {
  Corner, ///< The first index of the group's tile.
  Owned   ///< The first index that no earlier tile covers.
};
llvm::Value *emitLandmark(llvm::IRBuilder<> &B, Landmark Which, unsigned Dim);
void resolveLandmark(llvm::Function &F, Landmark Which, unsigned Dim,
                     llvm::Value *Position);

/// Replaces Kernel::Body with all that one thread does. It takes the counts in
/// place of the indices, and a reduction's partials.
llvm::Error buildGrid(Kernel &K, const GpuTarget &Gpu);
/// Creates Kernel::Entry, on which the rest work.
llvm::Error buildGpuEntry(Kernel &K, const GpuTarget &Gpu);
llvm::Error expandWideOperations(Kernel &K);
llvm::Error gatherAtomics(Kernel &K, const GpuTarget &Gpu);
/// The device's estimate of 1 / X, or of 1 / sqrt(X).
using Seeder = llvm::Value *(*)(llvm::IRBuilder<> & B, llvm::Value *X,
                                bool OfRoot);
llvm::Error hastenQuotients(Kernel &K, Seeder Seed);
llvm::Error lowerAtomics(Kernel &K, const GpuTarget &Gpu);
llvm::Error lowerMath(Kernel &K, const GpuTarget &Gpu);

} // namespace gfx
