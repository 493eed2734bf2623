// Decides which inner loops join the space, and which are unrolled.
#include "jit/plan/GpuSurvey.h"
#include "jit/transforms/Transforms.h"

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

Error reshapeForGpu(Kernel &K, const GpuTarget &Gpu) {
  // Each change takes time in proportion to the whole body.
  constexpr unsigned MaxChanges = 24;
  if (K.TeamSize != 0)
    return Error::success();
  for (unsigned Changes = 0;; ++Changes) {
    if (Error Failure = countLoops(K))
      return Failure;
    if (Changes == MaxChanges || sizeOf(blocksOf(*K.Body)) > MaxJammedSize ||
        !reshapeOneLoop({K, Gpu}))
      return Error::success();
  }
}

} // namespace gfx
