// Decides which inner loops join the space, and which are unrolled.
//
// A loop can join if its trip count is a constant of the launch, its trips are
// independent, and the code around it only reads. It then becomes one more
// dimension, unless it is short and the space already fills the device. A short
// loop that stays is unrolled in full.
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/plan/GpuSurvey.h"
#include "jit/transforms/Transforms.h"
#include "passes/common/Team.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace gfx {

/// A longer loop is unrolled if it is a window, whose loads neighbours share.
constexpr unsigned MaxWindowTrips = 128;

static bool shouldJoin(const InnerLoop &Loop, const GpuSurvey &S) {
  return canJoin(Loop, S.K, S.Flow) &&
         (Loop.constantTrips() >= MaxUnrolledTrips ||
          (S.iterations() < S.resident() && Loop.constantTrips() > 4));
}

static unsigned unrollFactor(const InnerLoop &Loop, const GpuSurvey &S) {
  uint64_t Trips = Loop.constantTrips().value_or(0);
  if (Trips == 0 || !Loop.L->isInnermost())
    return 1;
  if (Trips <= (S.isWindow(Loop) ? MaxWindowTrips : MaxUnrolledTrips) &&
      Trips * sizeOf(Loop.L->getBlocks()) <= MaxUnrolledSize)
    return Trips;
  // A thread of a cluster takes a vector at a time.
  if (!S.shouldSpread(Loop) || S.secondDimension())
    return 1;
  unsigned Run = S.alignedRun(Loop.Index, /*MayLead=*/false).Run;
  return Run > 1 && Trips % Run == 0 && Trips / Run > MaxUnrolledTrips ? Run
                                                                       : 1;
}

/// Makes one change to an inner loop, if any is left to make.
static bool reshapeOneLoop(GpuSurvey S) {
  SmallVector<InnerLoop> Loops = innerLoops(S.Flow);
  for (const InnerLoop &Loop : Loops)
    if (shouldJoin(Loop, S)) {
      joinLoop(Loop, S.K);
      return true;
    }
  for (const InnerLoop &Loop : Loops)
    if (unsigned Times = unrollFactor(Loop, S);
        Times > 1 || Loop.constantTrips() == 1) {
      unrollLoop(*Loop.L, Times, S.Flow);
      return true;
    }
  return false;
}

/// A team's loops stay where they are. Those that index a thread's own array
/// are unrolled, so that it can live in registers.
static void markForUnrolling(Kernel &K) {
  constexpr unsigned MostTrips = 64, MostSize = 8 * MaxUnrolledSize;
  const SmallVector<AllocaInst *> Own = findPrivateLocals(*K.Body);
  FunctionAnalyses Flow(*K.Body);
  DenseMap<const Loop *, double> Growth;
  const auto Loops = Flow.LI.getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    auto Indexes = [&](Instruction &I) {
      Value *Address = getLoadStorePointerOperand(&I);
      return Address && is_contained(Own, getUnderlyingObject(Address)) &&
             !L->isLoopInvariant(Address);
    };
    const unsigned Trips = Flow.SE.getSmallConstantTripCount(L);
    const double Each = sizeOf(L->getBlocks()) + Growth.lookup(L);
    const bool Unrolls =
        L->getLoopLatch() && Trips > 1 && Trips <= MostTrips &&
        Trips * Each <= MostSize &&
        any_of(L->blocks(),
               [&](BasicBlock *Block) { return any_of(*Block, Indexes); }) &&
        !findStringMetadataForLoop(L, "llvm.loop.unroll.disable");
    if (Unrolls)
      addLoopOption(*L->getLoopLatch()->getTerminator(),
                    "llvm.loop.unroll.full");
    const double Added = Growth.lookup(L) + (Unrolls ? (Trips - 1) * Each : 0);
    Growth[L->getParentLoop()] += Added;
  }
}

Error reshapeForGpu(Kernel &K, const GpuTarget &Gpu) {
  // Each change takes time in proportion to the whole body.
  constexpr unsigned MaxChanges = 24;
  if (K.TeamSize != 0) {
    markForUnrolling(K);
    return runPasses(
        K, "function(loop(loop-unroll-full),instsimplify,sroa,simplifycfg)");
  }
  for (unsigned Changes = 0;; ++Changes) {
    if (Error Failure = countLoops(K))
      return Failure;
    if (Changes == MaxChanges || sizeOf(blocksOf(*K.Body)) > MaxJammedSize ||
        !reshapeOneLoop({K, Gpu}))
      return Error::success();
  }
}

} // namespace gfx
